/** The store behind {@code Headroom.inMemory()}. */
@NullMarked
package dev.headroom.internal.memory;

import org.jspecify.annotations.NullMarked;
