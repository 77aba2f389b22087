/** Connections and transactions: Headroom's own, and the caller's. Not API. */
@NullMarked
package dev.headroom.jdbi.internal.connection;

import org.jspecify.annotations.NullMarked;
