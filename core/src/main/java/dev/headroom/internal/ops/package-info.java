/** One file for each operation: its arguments, its footprint and its decision. */
@NullMarked
package dev.headroom.internal.ops;

import org.jspecify.annotations.NullMarked;
