/** The change feed: transactions queue as they commit, and readers give them their order. */
@NullMarked
package dev.headroom.internal.feed;

import org.jspecify.annotations.NullMarked;
