package dev.headroom.internal.engine;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Counter;
import dev.headroom.Line;
import dev.headroom.RequestRecord;
import dev.headroom.internal.Micros;
import dev.headroom.internal.commit.FirstBalances;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Item;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Outcomes;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.StoreReader;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where one question that changes nothing is asked.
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

  Item item(Counter counter, Instant time) {
    return in.item(requireNonNull(counter, "counter").line(ZERO)).at(time);
  }

  List<Item> items(Collection<Counter> counters, Instant time) {
    return Arguments.bounded("counters", counters, 0).stream()
        .map(counter -> item(counter, time))
        .toList();
  }

  Optional<RequestRecord> request(String requestId) {
    RequestId id = in.id(requestId);
    return read(reader ->
            reader
                .request(id)
                .map(row -> FirstBalances.read(reader, id, RequestFormat.decode(row))))
        // A transaction that has changed a request sees it, though its snapshot lacks the history.
        .map(
            request ->
                joined != null && request.lacksBalances()
                    ? joined.readNewest(reader -> FirstBalances.read(reader, id, request))
                    : request)
        .filter(Request::usesItsId)
        .map(request -> recordOf(requestId, request));
  }

  RequestRecord recordOf(String id, Request request) {
    // A draw's sources and a transfer's targets are stored as lines of 0.
    int leastSign = request.call().terms().isEmpty() ? 0 : 1;
    return new RequestRecord(
        id,
        request.operation(),
        request.stateAt(now()),
        lines(request.asked(), leastSign),
        lines(Charge.plus(request.standing(now()), request.captured()), 1),
        Outcomes.of(request.verdict(), false, List.of()),
        Optional.ofNullable(request.call().original()),
        Micros.toInstant(request.createdAt()),
        Micros.unlessNever(request.deadline()),
        Optional.ofNullable(request.call().note()));
  }

  private static List<Line> lines(List<Charge> charges, int leastSign) {
    return charges.stream()
        .filter(charge -> charge.amount().signum() >= leastSign)
        .map(charge -> DefinedCounter.of(charge.counter(), charge.named()).line(charge.amount()))
        .toList();
  }
}
