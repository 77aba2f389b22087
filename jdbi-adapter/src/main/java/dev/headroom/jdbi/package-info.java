/** Headroom on a SQL database. Start at {@link dev.headroom.jdbi.JdbiHeadroom}. */
@NullMarked
package dev.headroom.jdbi;

import org.jspecify.annotations.NullMarked;
