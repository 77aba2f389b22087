package dev.headroom.internal.engine;

import dev.headroom.Counter;
import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.RequestRecord;
import dev.headroom.internal.Micros;
import dev.headroom.internal.commit.FirstBalances;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.plan.Outcomes;
import dev.headroom.spi.RequestId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Looks up requests by their ids. */
record Requests(Reads reads) {
  Optional<RequestRecord> of(String requestId) {
    RequestId id = reads.in().id(requestId);
    return reads
        .read(
            reader ->
                Claims.atOneMoment(reader, List.of(id), counter -> true, reads.now()).stream()
                    .findAny()
                    .map(found -> found.with(FirstBalances.read(reader, id, found.request()))))
        // A caller's transaction sees a request that it has changed, but its snapshot may be too
        // old for that request's history.
        .map(
            found ->
                reads.joined() != null && found.request().lacksBalances()
                    ? found.with(
                        reads
                            .joined()
                            .readNewest(reader -> FirstBalances.read(reader, id, found.request())))
                    : found)
        .filter(found -> found.request().usesItsId())
        .map(this::recordOf);
  }

  private RequestRecord recordOf(Claims.Found found) {
    Request request = found.request();
    // A draw's sources and a transfer's targets are stored as lines of 0.
    int leastSign =
        request.call().terms().isEmpty() || request.operation() == Operation.SET_DEADLINE ? 0 : 1;
    List<Charge> standing = Charge.plus(request.standing(reads.now()), request.captured());
    return new RequestRecord(
        found.id().text(),
        request.operation(),
        request.stateAt(reads.now()),
        lines(request.asked(), leastSign),
        lines(standing.stream().map(charge -> charge.of(charge.amount())).toList(), 1),
        Outcomes.of(request.verdict(), false, List.of()),
        Optional.ofNullable(request.call().original()),
        Micros.toInstant(request.createdAt()),
        Micros.unlessNever(request.deadline()),
        Optional.ofNullable(request.call().note()),
        found.claims());
  }

  private static List<Line> lines(List<Charge> charges, int leastSign) {
    List<Line> lines = new ArrayList<>(charges.size());
    for (Charge charge : charges) {
      Counter counter = DefinedCounter.ofRecord(charge.counter(), charge.named());
      if (charge.ofAnyLot().signum() >= (charge.lots().isEmpty() ? leastSign : 1)) {
        lines.add(counter.line(charge.ofAnyLot()));
      }
      charge
          .lots()
          .forEach(
              (name, amount) -> {
                if (amount.signum() >= leastSign) {
                  lines.add(counter.lot(name).line(amount));
                }
              });
    }
    return lines;
  }
}
