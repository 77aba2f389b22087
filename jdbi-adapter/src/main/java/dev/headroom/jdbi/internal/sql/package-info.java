/** The statements, and the schema that they run on. Not API. */
@NullMarked
package dev.headroom.jdbi.internal.sql;

import org.jspecify.annotations.NullMarked;
