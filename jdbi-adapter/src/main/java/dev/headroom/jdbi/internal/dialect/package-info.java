/** All that differs between databases: SQL spellings and error codes. Not API. */
@NullMarked
package dev.headroom.jdbi.internal.dialect;

import org.jspecify.annotations.NullMarked;
