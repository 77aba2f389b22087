/** The ways to keep a counter, Headroom among them. */
@NullMarked
package dev.headroom.bench.rivals;

import org.jspecify.annotations.NullMarked;
