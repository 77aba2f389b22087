package dev.headroom.simulation;

import dev.headroom.simulation.InterceptedStore.Interceptor;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreException.Kind;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** Decides what goes wrong in one node's transactions. */
final class Faults {
  enum Fault {
    NO_CONNECTION(Kind.UNAVAILABLE),
    CONNECTION_LOST(Kind.UNAVAILABLE),
    DEADLOCK(Kind.ROLLED_BACK),
    LOCK_TIMEOUT(Kind.LOCKED),
    STATEMENT_FAILS(Kind.OTHER),
    COMMIT_REFUSED(Kind.ROLLED_BACK),
    COMMIT_LOST(Kind.UNAVAILABLE),
    COMMIT_ANSWER_LOST(Kind.UNAVAILABLE),
    /** Several transactions in a row fail, in a way that is not tried again. */
    OUTAGE(Kind.OTHER);

    private final Kind kind;

    Fault(Kind kind) {
      this.kind = kind;
    }
  }

  private static final int ONE_IN = 6;
  private static final int LONGEST_OUTAGE = 12;
  private static final int LAST_STATEMENT = 7;

  private final RandomGenerator dice;
  private final Consumer<Fault> onFault;
  private int outageLeft;

  Faults(RandomGenerator dice, Consumer<Fault> onFault) {
    this.dice = dice;
    this.onFault = onFault;
  }

  Interceptor nextTransaction() {
    if (outageLeft > 0) {
      outageLeft--;
      throw strike(Fault.OUTAGE);
    }
    if (dice.nextInt(ONE_IN) != 0) {
      return (method, proceed) -> proceed.get();
    }
    Fault fault = Fault.values()[dice.nextInt(Fault.values().length)];
    return switch (fault) {
      case NO_CONNECTION, OUTAGE -> throw strikeAndLinger(fault);
      case COMMIT_REFUSED, COMMIT_LOST, COMMIT_ANSWER_LOST -> atCommit(fault);
      default -> atStatement(fault, dice.nextInt(LAST_STATEMENT));
    };
  }

  private Interceptor atCommit(Fault fault) {
    return (method, proceed) -> {
      if (!method.equals("commit")) {
        return proceed.get();
      }
      if (fault == Fault.COMMIT_ANSWER_LOST) {
        Object unused = proceed.get();
      }
      throw strikeAndLinger(fault);
    };
  }

  private Interceptor atStatement(Fault fault, int number) {
    return new Interceptor() {
      private int statements;

      @Override
      public Object call(String method, Supplier<Object> proceed) {
        // A store undoes a run of writers that fails, so here the fault comes first.
        if (method.equals("runWriters") && statements++ == number) {
          throw new StoreException(fault.kind, "In a writer", strike(fault));
        } else if (method.equals("runWriters")) {
          return proceed.get();
        }
        Object result = proceed.get();
        if (!method.equals("commit") && !method.equals("close") && statements++ == number) {
          throw strike(fault);
        }
        return result;
      }
    };
  }

  private StoreException strikeAndLinger(Fault fault) {
    if (dice.nextInt(3) == 0) {
      outageLeft = dice.nextInt(LONGEST_OUTAGE);
    }
    return strike(fault);
  }

  private StoreException strike(Fault fault) {
    onFault.accept(fault);
    return new StoreException(fault.kind, "Simulated " + fault, null);
  }
}
