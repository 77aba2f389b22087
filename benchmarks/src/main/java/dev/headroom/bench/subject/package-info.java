/** All the code that calls Headroom. Each build loads a copy of its own. */
@NullMarked
package dev.headroom.bench.subject;

import org.jspecify.annotations.NullMarked;
