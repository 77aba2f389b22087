package dev.headroom.internal.ops;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Counter;
import dev.headroom.Operation;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.Posting;
import java.math.BigDecimal;
import java.util.List;

/** Sets how low sales may take an item. */
public record SetFloor(String requestId, Counter counter, BigDecimal floor) implements NewRequest {
  @Override
  public Operation operation() {
    return Operation.SET_FLOOR;
  }

  @Override
  public Command check(Arguments in) {
    CallLine item =
        in.stockLines("setFloor", List.of(Arguments.whole("setFloor", counter).line(ZERO))).get(0);
    return in.request(this, requestId, List.of(item.of(Amounts.checkedSigned("floor", floor))));
  }

  @Override
  public Posting apply(Command command, Books books) {
    CallLine item = command.items().get(0);
    return Posting.of(
        books.applied(List.of(books.stock(item.id()).setFloor(command, item.amount()))));
  }
}
