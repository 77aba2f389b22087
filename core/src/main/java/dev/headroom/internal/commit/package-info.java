/** One try at a batch in one store transaction: lock, plan, write. */
@NullMarked
package dev.headroom.internal.transaction;

import org.jspecify.annotations.NullMarked;
