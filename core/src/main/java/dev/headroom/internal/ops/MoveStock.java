package dev.headroom.internal.ops;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Counter;
import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.Transfer;
import dev.headroom.Writes;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Compensation;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.Posting;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Moves stock between counters, lots with their deadlines. Its lines are what leaves each. */
public record MoveStock(String requestId, List<Transfer> transfers) implements NewRequest {
  @Override
  public Operation operation() {
    return Operation.TRANSFER;
  }

  @Override
  public <R> R on(Writes<R> writes) {
    return writes.transfer(requestId, transfers);
  }

  @Override
  public Command check(Arguments in) {
    List<Line> lines = new ArrayList<>();
    for (Transfer transfer : Arguments.bounded("transfers", transfers, 1)) {
      lines.add(requireNonNull(transfer, "transfers must not contain null").from());
      lines.add(transfer.to().line(ZERO));
    }
    return in.request(
        new MoveStock(requestId, List.copyOf(transfers)),
        requestId,
        in.stockLines("transfer", Arguments.bounded("the two ends of all transfers", lines, 1)));
  }

  @Override
  public List<String> terms(Command command) {
    return transfers.stream()
        .flatMap(
            transfer ->
                Stream.of(
                    "move " + transfer.from().amount().toPlainString(),
                    "from " + idOf(command, transfer.from().counter()),
                    "to " + idOf(command, transfer.to())))
        .toList();
  }

  private static CounterId idOf(Command command, Counter counter) {
    return CounterId.seriesOf(command.tenant(), counter);
  }

  @Override
  public Posting apply(Command command, Books books) {
    Map<CounterId, Charge> changes = new TreeMap<>();
    for (Transfer transfer : transfers) {
      CounterId from = idOf(command, transfer.from().counter());
      CounterId to = idOf(command, transfer.to());
      BigDecimal amount = transfer.from().amount();
      Charge soFar = changes.get(from);
      List<Part> lots =
          Part.first(
              Part.plus(books.account(from).lots(), soFar == null ? List.of() : soFar.parts()),
              amount);
      changes.merge(from, new Charge(from, amount).with(lots, 0).negated(), Charge::plus);
      changes.merge(to, new Charge(to, amount).with(lots, 0), Charge::plus);
    }
    List<Charge> balance = List.copyOf(changes.values());
    Verdict refusal = books.refuseUnlessRoom(command, Compensation.negated(balance));
    return refusal != null ? Posting.of(refusal) : books.receive(command, balance);
  }
}
