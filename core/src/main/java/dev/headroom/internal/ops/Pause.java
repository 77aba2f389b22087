package dev.headroom.internal.ops;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Counter;
import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.Posting;
import dev.headroom.internal.plan.StockAccount;
import java.util.List;

/** Pauses or resumes an item, a named lot, or a limit in one window. */
public record Pause(String requestId, Counter counter, Operation operation) implements NewRequest {
  @Override
  public Command check(Arguments in) {
    List<CallLine> items = in.lines(List.of(requireNonNull(counter, "counter").line(ZERO)));
    if (items.get(0).id().hasWindows() && !items.get(0).counter().namesWindow()) {
      throw new IllegalArgumentException(
          "Each window of %s is paused by itself; name one with at".formatted(counter));
    }
    return in.request(this, requestId, items);
  }

  @Override
  public boolean usesOwnLimits() {
    return true;
  }

  @Override
  public Posting apply(Command command, Books books) {
    books.limits().updateLimits(command, command.items());
    Charge line = command.charges().get(0);
    boolean pausing = operation == Operation.PAUSE;
    String name = line.lot();
    if (name == null) {
      return Posting.of(
          books.applied(List.of(books.account(line.counter()).pause(command, line, pausing))));
    }
    StockAccount item = books.stock(line.counter());
    LotInfo lot = item.inventory().shelf().find(name);
    return Posting.of(
        lot == null
            ? books.reject(command, List.of(item.rejection(Reason.UNKNOWN_LOT, name, ZERO, ZERO)))
            : books.applied(List.of(item.change(command, lot.pausing(pausing), books.now()))));
  }
}
