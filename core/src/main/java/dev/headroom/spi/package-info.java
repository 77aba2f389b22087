/** For store authors and integrations. Start at {@link dev.headroom.spi.CounterStore}. */
@NullMarked
package dev.headroom.spi;

import org.jspecify.annotations.NullMarked;
