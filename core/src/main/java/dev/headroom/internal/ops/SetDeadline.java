package dev.headroom.internal.ops;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Counter;
import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.Posting;
import dev.headroom.internal.plan.StockAccount;
import dev.headroom.internal.stock.Shelf;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Moves the deadline of a named lot that has not expired. */
public record SetDeadline(String requestId, Counter lot, Instant expiresAt) implements NewRequest {
  @Override
  public Operation operation() {
    return Operation.SET_DEADLINE;
  }

  @Override
  public Command check(Arguments in) {
    Arguments.lotName("setDeadline", lot);
    Instant deadline = Micros.checked("expiresAt", expiresAt).truncatedTo(ChronoUnit.MICROS);
    return in.request(
        new SetDeadline(requestId, lot, deadline), requestId, in.lines(List.of(lot.line(ZERO))));
  }

  @Override
  public List<String> terms(Command command) {
    return List.of("until " + expiresAt);
  }

  @Override
  public Posting apply(Command command, Books books) {
    StockAccount item = books.stock(command.items().get(0).id());
    Shelf shelf = item.inventory().shelf();
    String name = lot.lotName().orElseThrow();
    LotInfo found = shelf.find(name);
    if (found == null) {
      return Posting.of(
          books.reject(command, List.of(item.rejection(Reason.UNKNOWN_LOT, name, ZERO, ZERO))));
    }
    long now = shelf.lapsedBy(books.now());
    if (found.deadline() <= now) {
      return Posting.of(books.rejected(Reason.EXPIRED));
    }
    LotInfo moved = found.until(Math.max(now, Micros.of(expiresAt)));
    return Posting.of(books.applied(List.of(item.change(command, moved, now))));
  }
}
