/** The stored bytes of requests and history. */
@NullMarked
package dev.headroom.internal.format;

import org.jspecify.annotations.NullMarked;
