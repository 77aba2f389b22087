package dev.headroom.internal.ops;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Counter;
import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.Transfer;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.CounterRejection;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.PlacedDraw;
import dev.headroom.internal.plan.Posting;
import dev.headroom.internal.stock.Piece;
import dev.headroom.spi.CounterId;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Moves stock between counters, lots with their names and deadlines. Its lines are what leaves
 * each.
 */
public record TransferOp(String requestId, List<Transfer> transfers) implements NewRequest {
  /** Each has two of a request's lines. */
  private static final int MAX_TRANSFERS = 2_500;

  @Override
  public Operation operation() {
    return Operation.TRANSFER;
  }

  @Override
  public Command check(Arguments in) {
    if (requireNonNull(transfers, "transfers").isEmpty() || transfers.size() > MAX_TRANSFERS) {
      throw new IllegalArgumentException(
          "transfers must number 1 to 2,500, not " + transfers.size());
    }
    List<Line> lines = new ArrayList<>();
    for (Transfer transfer : transfers) {
      lines.add(requireNonNull(transfer, "transfers must not contain null").from());
      lines.add(transfer.to().item().line(ZERO));
    }
    return in.request(
        new TransferOp(requestId, List.copyOf(transfers)),
        requestId,
        in.stockLines("transfer", lines));
  }

  @Override
  public List<String> terms(Command command) {
    return transfers.stream()
        .flatMap(
            transfer ->
                Stream.of(
                        Stream.of("move " + transfer.from().amount().toPlainString()),
                        PlacedDraw.terms(
                            "from",
                            idOf(command, transfer.from().counter()),
                            transfer.from().counter().lotName().orElse(null)),
                        Stream.of("to " + idOf(command, transfer.to())))
                    .flatMap(terms -> terms))
        .toList();
  }

  private static CounterId idOf(Command command, Counter counter) {
    return CounterId.seriesOf(command.tenant(), counter);
  }

  @Override
  public Posting apply(Command command, Books books) {
    SortedMap<CounterId, TransferTrial> trials = new TreeMap<>();
    command
        .items()
        .forEach(item -> trials.put(item.id(), new TransferTrial(books.stock(item.id()))));
    for (Transfer transfer : transfers) {
      Line from = transfer.from();
      List<Piece> units =
          requireNonNull(trials.get(idOf(command, from.counter())))
              .load(from.counter().lotName().orElse(null), from.amount());
      requireNonNull(trials.get(idOf(command, transfer.to()))).unload(units);
    }
    List<CounterRejection> rejections =
        trials.values().stream().flatMap(trial -> trial.rejection().stream()).toList();
    if (!rejections.isEmpty()) {
      return Posting.of(books.reject(command, rejections));
    }
    SortedMap<CounterId, List<Piece>> units = new TreeMap<>();
    trials.forEach((item, trial) -> units.put(item, trial.net()));
    return books.receive(command, units);
  }
}
