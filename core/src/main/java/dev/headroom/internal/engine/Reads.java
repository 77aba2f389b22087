package dev.headroom.internal.engine;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Counter;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.spi.StoreReader;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The context of one call that only reads.
 *
 * @param engine whose connections it uses, unless joined
 * @param joined the caller's transaction, if any
 * @param in the call's tenant, time and limits
 */
record Reads(Engine engine, @Nullable Joined joined, Arguments in) {

  <T> T read(Function<StoreReader, T> reads) {
    return joined == null ? engine.read(reads) : joined.read(reads);
  }

  long now() {
    return Micros.of(in.time());
  }

  CallLine item(Counter counter, Instant time) {
    return in.item(requireNonNull(counter, "counter").line(ZERO)).at(time);
  }

  List<CallLine> items(Collection<Counter> counters, Instant time) {
    return Arguments.bounded("counters", counters, 0).stream()
        .map(counter -> item(counter, time))
        .toList();
  }
}
