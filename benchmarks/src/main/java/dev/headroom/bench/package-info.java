/** The command behind scripts/bench. */
@NullMarked
package dev.headroom.bench;

import org.jspecify.annotations.NullMarked;
