/** Copies stored format 1 into the present format. Nothing else knows the old format. */
@NullMarked
package dev.headroom.jdbi.internal.migration;

import org.jspecify.annotations.NullMarked;
