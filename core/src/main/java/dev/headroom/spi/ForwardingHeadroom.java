package dev.headroom.spi;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Balance;
import dev.headroom.Change;
import dev.headroom.Claim;
import dev.headroom.Counter;
import dev.headroom.CounterFamily;
import dev.headroom.Demand;
import dev.headroom.FoundCounter;
import dev.headroom.Headroom;
import dev.headroom.HistoryEntry;
import dev.headroom.Lot;
import dev.headroom.Maintenance;
import dev.headroom.OpenHold;
import dev.headroom.Outcome;
import dev.headroom.Rejection;
import dev.headroom.RequestRecord;
import dev.headroom.Shortfall;
import dev.headroom.StockLevel;
import dev.headroom.Write;
import dev.headroom.Writes;
import dev.headroom.internal.Overrides;
import dev.headroom.internal.engine.DecoratedWrite;
import dev.headroom.internal.engine.DecoratingView;
import dev.headroom.internal.engine.ForwardingAsync;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The base class for wrappers: a {@link Headroom} that passes every call to its {@link #delegate}.
 *
 * <p>To observe or refuse writes, override {@link #intercept}. To choose the instance that runs a
 * call, override {@link #write} and {@link #read}. Those three also get the calls made through the
 * wrapper's views: {@code tenant}, {@code note}, {@code with}, {@code onItsOwn} and {@code async},
 * in any order.
 *
 * <p>Do not override the public writes and reads. A view could not call such an override, since the
 * method has no parameter for the view's tenant, note or writer. So that no override is silently
 * bypassed, {@link IllegalStateException} is thrown:
 *
 * <ul>
 *   <li>by the constructor, if a write such as {@code deduct} is overridden;
 *   <li>by {@code tenant} and {@code onItsOwn}, if a read is overridden;
 *   <li>by {@code async} and {@code onItsOwn}, if {@code submit} is overridden.
 * </ul>
 */
public abstract class ForwardingHeadroom implements Headroom {
  /** For subclasses. */
  protected ForwardingHeadroom() {
    Overrides.of(getClass()).requireNoWrite();
  }

  /** Returns the instance to which calls are passed. */
  protected abstract Headroom delegate();

  /**
   * Called for each write, including each chunk of a bulk recount. To let the write continue,
   * return {@code next.submit(write)}.
   *
   * @param <R> an {@link Outcome} or, through {@code async()}, a future of one
   */
  protected <R> R intercept(Write write, Writes<R> next) {
    return next.submit(write);
  }

  /**
   * Applies the call to the instance that is to run it, by default the delegate. It gets each write
   * after {@link #intercept}, and {@code forget}.
   */
  protected <T> T write(Function<Headroom, T> call) {
    return call.apply(delegate());
  }

  /** Applies a read to the instance that is to run it, by default the delegate. */
  protected <T> T read(Function<Headroom, T> call) {
    return call.apply(delegate());
  }

  @Override
  public Outcome submit(Write write) {
    return intercept(write, next -> send(next, Headroom::submit));
  }

  /** A tenant's write goes to the delegate's own {@code tenant} view, which it may override. */
  private <R> R send(Write write, BiFunction<Headroom, Write, R> submit) {
    return write(
        h ->
            write instanceof DecoratedWrite.InTenant in
                ? submit.apply(h.tenant(in.name()), in.write())
                : submit.apply(h, write));
  }

  @Override
  public Balance balance(Counter counter, Instant inWindow) {
    return read(h -> h.balance(counter, inWindow));
  }

  @Override
  public Map<Counter, Balance> balances(Collection<Counter> counters) {
    return read(h -> h.balances(counters));
  }

  @Override
  public Map<Counter, StockLevel> levels(Collection<Counter> counters) {
    return read(h -> h.levels(counters));
  }

  @Override
  public Map<Counter, StockLevel> levels(Collection<Counter> counters, Instant asOf) {
    return read(h -> h.levels(counters, asOf));
  }

  @Override
  public List<Lot> lots(Counter counter) {
    return read(h -> h.lots(counter));
  }

  @Override
  public List<Claim> claims(Counter lot, String after, int max) {
    return read(h -> h.claims(lot, after, max));
  }

  @Override
  public List<Shortfall> check(List<? extends Demand> lines) {
    return read(h -> h.check(lines));
  }

  @Override
  public Optional<RequestRecord> request(String requestId) {
    return read(h -> h.request(requestId));
  }

  @Override
  public List<HistoryEntry> history(Counter counter, long after, int max) {
    return read(h -> h.history(counter, after, max));
  }

  @Override
  public List<HistoryEntry> history(Counter counter, Instant inWindow, long after, int max) {
    return read(h -> h.history(counter, inWindow, after, max));
  }

  @Override
  public List<HistoryEntry> recentHistory(Counter counter, long after, int max) {
    return read(h -> h.recentHistory(counter, after, max));
  }

  @Override
  public List<Change> changes(String after, int max) {
    return read(h -> h.changes(after, max));
  }

  @Override
  public String latestCursor() {
    return read(Headroom::latestCursor);
  }

  @Override
  public AutoCloseable follow(String name, String startAfter, Consumer<List<Change>> handler) {
    return read(h -> h.follow(name, startAfter, handler));
  }

  @Override
  public List<OpenHold> openHolds(Counter counter, String after, int max) {
    return read(h -> h.openHolds(counter, after, max));
  }

  @Override
  public List<Rejection> rejections(Counter counter, String after, int max) {
    return read(h -> h.rejections(counter, after, max));
  }

  @Override
  public List<StockLevel> listAtOrBelow(
      CounterFamily family, BigDecimal available, String after, int max) {
    return read(h -> h.listAtOrBelow(family, available, after, max));
  }

  @Override
  public List<FoundCounter> search(String name, String keyPrefix, String after, int max) {
    return read(h -> h.search(name, keyPrefix, after, max));
  }

  @Override
  public List<Counter> counters(String name, String key) {
    return read(h -> h.counters(name, key));
  }

  @Override
  public long forget(Collection<Counter> counters) {
    return write(h -> h.forget(counters));
  }

  @Override
  public Headroom tenant(String tenant) {
    Overrides.of(getClass()).requireNoRead();
    return new TenantView(this, tenant);
  }

  @Override
  public AsyncHeadroom async() {
    Overrides.of(getClass()).requireNoSubmit();
    // A joined delegate refuses now, and not at the first write.
    return new ForwardingAsync(
        delegate().async(),
        write -> intercept(write, next -> send(next, (h, w) -> h.async().submit(w))));
  }

  @Override
  public Headroom with(Runnable work, Consumer<Outcome.Rejected> ifRejected) {
    // A delegate that runs no work refuses now, and not at the first write.
    Headroom unused = delegate().with(work, ifRejected);
    return DecoratingView.with(this, work, ifRejected);
  }

  @Override
  public Headroom onItsOwn() {
    Overrides.of(getClass()).requireNone();
    return new OwnView(this);
  }

  @Override
  public Maintenance maintenance() {
    return delegate().maintenance();
  }
}
