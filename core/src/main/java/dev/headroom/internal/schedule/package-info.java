/** Group commit: admit, batch, retry and isolate. Start at {@code Scheduler}. */
@NullMarked
package dev.headroom.internal.schedule;

import org.jspecify.annotations.NullMarked;
