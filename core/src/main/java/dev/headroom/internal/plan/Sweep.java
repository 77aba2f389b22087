package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Operation;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.spi.CounterId;
import java.util.List;

/**
 * Locks a counter and does no more, since whoever locks one gives back its due holds.
 *
 * @param counter the counter
 * @param holds how many of them the transaction may give back for this command
 */
public record Sweep(CounterId counter, int holds) implements Op {
  @Override
  public Operation operation() {
    return Operation.EXPIRE;
  }

  public Command command() {
    return new Command(
        this,
        null,
        null,
        List.of(new CallLine(DefinedCounter.of(counter), counter, ZERO, null)),
        null);
  }

  @Override
  public Decision decide(Command command, Books books) {
    Account account = books.account(counter);
    return new Decision.Swept(account.expired(), account.figures().nextDue() > books.now());
  }
}
