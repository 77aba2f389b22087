/** The API behind the interfaces: checks each call, and turns it into a command or a read. */
@NullMarked
package dev.headroom.internal.engine;

import org.jspecify.annotations.NullMarked;
