package dev.headroom.jdbi.internal.connection;

import dev.headroom.CallListener;
import dev.headroom.Outcome;
import dev.headroom.internal.Work;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.jdbi.WriterScope;
import dev.headroom.jdbi.WriterScope.Run;
import dev.headroom.spi.StoreWriter;
import dev.headroom.spi.StoreWriter.Decided;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Turns the calls that are handed to writers into runs of their code. */
public final class WriterRuns {
  /** Without a framework, the code is just run. */
  static final WriterScope NO_SCOPE =
      new WriterScope() {
        @Override
        public CallListener onCall() {
          return CallListener.NONE;
        }

        @Override
        public Callable<?> prepare(Connection connection, List<Run> runs) {
          return () -> {
            for (Run run : runs) {
              runJoined(connection, run);
            }
            return true;
          };
        }

        @Override
        public void runJoined(Connection callers, Run run) throws Exception {
          if (run.isWork() || run.code() == null) {
            throw new IllegalStateException("with(Runnable) needs Spring. Use a BatchWriter");
          }
          run.code().call();
        }
      };

  private WriterRuns() {}

  static List<Run> of(Map<StoreWriter<?>, List<Decided>> calls, WriterConnection loan) {
    List<Run> runs = new ArrayList<>();
    calls.forEach(
        (writer, handed) -> {
          if (writer.equals(Work.WRITER)) {
            handed.forEach(call -> runs.add(ofWork(call, loan)));
          } else {
            runs.add(
                new Run(
                    handed.stream().map(Decided::host).toList(),
                    false,
                    () -> {
                      loan.requireOpen();
                      handOver(writer, loan.connection(), handed);
                      return true;
                    },
                    () -> distrust(handed)));
          }
        });
    return runs;
  }

  private static Run ofWork(Decided call, WriterConnection loan) {
    Callable<?> code =
        () -> {
          loan.requireOpen();
          Work.runFor(call);
          return true;
        };
    return new Run(
        List.of(call.host()),
        true,
        Work.hasCodeFor(call) ? code : null,
        () -> distrust(List.of(call)));
  }

  /** Code that fails after reading an outcome is run again with the counters locked. */
  private static void distrust(List<Decided> calls) {
    calls.forEach(Decided::outcome);
  }

  public static void inMemory(BatchWriter<?> writer, List<Decided> calls) throws Exception {
    Object none =
        Proxy.newProxyInstance(
            WriterRuns.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> {
              if (method.getDeclaringClass() == Object.class) {
                return method.invoke(writer, arguments);
              }
              throw new SQLException(
                  "Headroom.inMemory() has no connection. To test SQL, use JdbiHeadroom on H2");
            });
    handOver(writer, (Connection) none, calls);
  }

  private static <T> void handOver(
      StoreWriter<T> writer, Connection connection, List<Decided> calls) throws Exception {
    if (!(writer instanceof BatchWriter<T> sql)) {
      throw new IllegalArgumentException("On SQL, a writer must be a BatchWriter");
    }
    List<BatchWriter.Entry<T>> applied = new ArrayList<>(calls.size());
    List<BatchWriter.Entry<T>> rejected = new ArrayList<>(0);
    calls.forEach(call -> (call.isApplied() ? applied : rejected).add(new Entry<>(call)));
    if (!applied.isEmpty()) {
      sql.write(connection, applied);
    }
    if (!rejected.isEmpty()) {
      sql.writeRejected(connection, rejected);
    }
  }

  private record Entry<T>(Decided call) implements BatchWriter.Entry<T> {
    @Override
    public String requestId() {
      return call.requestId();
    }

    @Override
    @SuppressWarnings("unchecked") // The method that takes a writer and a value ties their types.
    public T value() {
      return (T) call.value();
    }

    @Override
    public Outcome outcome() {
      return call.outcome();
    }

    @Override
    public String toString() {
      return requestId() + "=" + call.value();
    }
  }
}
