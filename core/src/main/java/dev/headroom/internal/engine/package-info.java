/** Turns calls into commands, and commands into one store transaction. */
@NullMarked
package dev.headroom.internal.engine;

import org.jspecify.annotations.NullMarked;
