/** Bounded reads and short transactions, for work that is not a request. */
@NullMarked
package dev.headroom.internal.scan;

import org.jspecify.annotations.NullMarked;
