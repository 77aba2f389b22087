/** Exact stock and limit counters. Start at {@link dev.headroom.Headroom}. */
@NullMarked
package dev.headroom;

import org.jspecify.annotations.NullMarked;
