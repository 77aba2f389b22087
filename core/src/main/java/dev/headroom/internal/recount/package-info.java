/**
 * Counts, and what else needs an item's past. A count that arrives late is put in at its moment,
 * and the calls since are run again on a copy of the item. Pure.
 */
@NullMarked
package dev.headroom.internal.recount;

import org.jspecify.annotations.NullMarked;
