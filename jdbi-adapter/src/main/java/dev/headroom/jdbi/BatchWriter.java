package dev.headroom.jdbi;

import dev.headroom.Outcome;
import dev.headroom.jdbi.internal.connection.WriterRuns;
import dev.headroom.spi.StoreWriter;
import java.sql.Connection;
import java.util.List;

/**
 * Writes your own rows, such as orders, in the transaction that many calls share. So a checkout
 * needs no commit of its own. Pass the writer to {@link JdbiHeadroom#with(BatchWriter, Object)}.
 * Reuse one writer object, because only calls with the same object are written together.
 *
 * <p>It must do nothing but SQL on the connection that it is given, because it runs again whenever
 * its transaction is retried. In Spring, JPA and {@code JdbcTemplate} use that connection too. If
 * it throws, Headroom retries the batch in smaller parts to find the call that cannot be written.
 * Only that call fails, with {@link dev.headroom.NotAppliedException}.
 *
 * @param <T> what a call passes to it
 */
@FunctionalInterface
public interface BatchWriter<T> extends StoreWriter<T> {

  /**
   * Writes the rows of the calls that were just applied. A repeat is never among them.
   *
   * @param connection the batch's connection, usable until this method returns. It refuses to
   *     commit or roll back, and closing it does nothing
   * @param applied in arrival order, and never empty
   */
  void write(Connection connection, List<Entry<T>> applied) throws Exception;

  /**
   * As {@link #write}, and after it, for the calls that were just rejected. By default it does
   * nothing.
   */
  default void writeRejected(Connection connection, List<Entry<T>> rejected) throws Exception {}

  /**
   * Calls {@link #write} and {@link #writeRejected} with a connection that throws if it is used.
   */
  @Override
  default void writeInMemory(List<Decided> calls) throws Exception {
    WriterRuns.inMemory(this, calls);
  }

  /**
   * One call.
   *
   * @param <T> what it passed to the writer
   */
  interface Entry<T> {
    /**
     * Returns the call's own id. For a step without one, it returns the id of the request that the
     * step acts on. For a {@code consume}, it returns "".
     */
    String requestId();

    /** Returns what the call passed to {@code with}. */
    T value();

    /**
     * Returns the outcome that the caller will get. Call this only if you need it. A writer
     * normally runs before the counters are locked, so another instance can still change the
     * outcome's balances. If the writer has read them, it then has to run again with the counters
     * locked.
     */
    Outcome outcome();
  }
}
