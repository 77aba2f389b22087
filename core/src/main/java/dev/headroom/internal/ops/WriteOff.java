package dev.headroom.internal.ops;

import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.CounterRejection;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.Posting;
import dev.headroom.internal.plan.StockAccount;
import dev.headroom.internal.stock.Holder;
import dev.headroom.internal.stock.Loss;
import dev.headroom.internal.stock.Piece;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Records a loss, if so much is on hand. */
public record WriteOff(String requestId, List<Line> lines) implements NewRequest {
  @Override
  public Operation operation() {
    return Operation.WRITE_OFF;
  }

  @Override
  public Command check(Arguments in) {
    return in.request(this, requestId, in.stockLines("writeOff", lines));
  }

  @Override
  public Posting apply(Command command, Books books) {
    Map<Charge, Holder.All> lines = new LinkedHashMap<>();
    Charge.nonZero(command.charges())
        .forEach(line -> lines.put(line, books.holds().of(line.counter())));
    List<CounterRejection> rejections = new ArrayList<>(0);
    lines.forEach(
        (line, holders) ->
            rejection(books.stock(line.counter()), line, holders).ifPresent(rejections::add));
    if (!rejections.isEmpty()) {
      return Posting.of(books.reject(command, rejections));
    }

    List<Verdict.Effect> effects = new ArrayList<>(lines.size());
    lines.forEach(
        (line, holders) -> {
          StockAccount item = books.stock(line.counter());
          Loss loss = new Loss(item.inventory(), holders);
          loss.take(line);
          effects.add(item.writeOff(command, line.amount().negate(), Piece.negated(loss.finish())));
        });
    return Posting.of(books.applied(effects));
  }

  /** A lot's units are there even while the item's on hand is less, for what it owes to sales. */
  private static Optional<CounterRejection> rejection(
      StockAccount item, Charge line, Holder.All holders) {
    CounterRejection unknown = item.checks().unknownLot(line);
    if (unknown != null) {
      return Optional.of(unknown);
    }
    for (Map.Entry<String, BigDecimal> lot : line.lots().entrySet()) {
      BigDecimal onHand = item.inventory().onHandUpTo(lot.getKey(), lot.getValue(), holders);
      if (onHand.compareTo(lot.getValue()) < 0) {
        return Optional.of(
            item.rejection(Reason.INSUFFICIENT, lot.getKey(), lot.getValue(), onHand));
      }
    }
    BigDecimal onHand =
        line.ofAnyLot().signum() == 0 ? line.amount() : item.onHandUpTo(line.amount(), holders);
    return onHand.compareTo(line.amount()) < 0
        ? Optional.of(item.rejection(Reason.INSUFFICIENT, null, line.amount(), onHand))
        : Optional.empty();
  }
}
