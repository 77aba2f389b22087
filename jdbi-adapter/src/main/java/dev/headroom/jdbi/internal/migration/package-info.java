/** Copies stored format 1 into format 2. Nothing else knows the old format. */
@NullMarked
package dev.headroom.jdbi.internal.migration;

import org.jspecify.annotations.NullMarked;
