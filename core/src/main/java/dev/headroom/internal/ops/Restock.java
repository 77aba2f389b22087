package dev.headroom.internal.ops;

import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.CounterRejection;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.Posting;
import dev.headroom.internal.plan.StockAccount;
import dev.headroom.internal.stock.Piece;
import dev.headroom.spi.CounterId;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Adds to stock; to the lots of these names and this deadline, where there are any. */
public record Restock(String requestId, List<Line> lines, @Nullable Instant expiresAt)
    implements NewRequest {
  @Override
  public Operation operation() {
    return Operation.RESTOCK;
  }

  @Override
  public Command check(Arguments in) {
    Instant deadline =
        expiresAt == null
            ? null
            : Micros.checked("expiresAt", expiresAt).truncatedTo(ChronoUnit.MICROS);
    return in.request(
        new Restock(requestId, lines, deadline), requestId, in.stockLines("restock", lines));
  }

  @Override
  public List<String> terms(Command command) {
    return expiresAt == null ? List.of() : List.of("until " + expiresAt);
  }

  @Override
  public Posting apply(Command command, Books books) {
    long deadline = expiresAt == null ? Micros.NEVER : Micros.of(expiresAt);
    SortedMap<CounterId, List<Piece>> units = new TreeMap<>();
    List<CounterRejection> rejections = new ArrayList<>(0);
    for (Charge line : command.charges()) {
      StockAccount item = books.stock(line.counter());
      if (deadline <= item.inventory().shelf().lapsedBy(books.now())) {
        return Posting.of(books.rejected(Reason.EXPIRED));
      }
      List<Piece> lots = new ArrayList<>();
      lots.add(new Piece(LotInfo.of(null, deadline), line.ofAnyLot()));
      line.lots()
          .forEach((name, amount) -> lots.add(new Piece(LotInfo.of(name, deadline), amount)));
      lots.removeIf(lot -> lot.amount().signum() == 0);
      item.checks().otherDeadline(lots).ifPresent(rejections::add);
      units.put(line.counter(), lots);
    }
    return rejections.isEmpty()
        ? books.receive(command, units)
        : Posting.of(books.reject(command, rejections));
  }
}
