package dev.headroom.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.Outcome;
import dev.headroom.spi.StoreWriter;
import java.util.List;
import java.util.function.Consumer;

/**
 * The code of one call, from {@code with(Runnable)}. It is run as the value of a writer, {@link
 * #WRITER}.
 */
public record Work(Runnable ifApplied, Consumer<Outcome.Rejected> ifRejected) {
  public static final Consumer<Outcome.Rejected> NOTHING = rejection -> {};

  public static final StoreWriter<Work> WRITER =
      new StoreWriter<>() {
        @Override
        public void writeInMemory(List<Decided> calls) {
          calls.stream().filter(Work::hasCodeFor).forEach(Work::runFor);
        }
      };

  public Work {
    requireNonNull(ifApplied, "work");
    requireNonNull(ifRejected, "ifRejected");
  }

  /**
   * Returns the class that identifies the user's code, so that slow or failing code can be set
   * aside.
   */
  public static Class<?> kindOf(StoreWriter<?> writer, Object value) {
    return (value instanceof Work work ? work.ifApplied : writer).getClass();
  }

  public static boolean hasCodeFor(StoreWriter.Decided call) {
    return call.isApplied() || !((Work) call.value()).ifRejected.equals(NOTHING);
  }

  public static void runFor(StoreWriter.Decided call) {
    Work work = (Work) call.value();
    if (call.isApplied()) {
      work.ifApplied.run();
    } else {
      work.ifRejected.accept((Outcome.Rejected) call.outcome());
    }
  }
}
