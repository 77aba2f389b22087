/** One try at a batch in one store transaction: plan, lock, write. Start at {@code Strategy}. */
@NullMarked
package dev.headroom.internal.transaction;

import org.jspecify.annotations.NullMarked;
