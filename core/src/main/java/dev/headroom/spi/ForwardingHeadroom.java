package dev.headroom.spi;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Balance;
import dev.headroom.Change;
import dev.headroom.Counter;
import dev.headroom.CounterFamily;
import dev.headroom.Demand;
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
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** A {@link Headroom} that passes every call to another: the base for wrappers. */
public abstract class ForwardingHeadroom implements Headroom {

  /** For subclasses. */
  protected ForwardingHeadroom() {}

  /** Returns the instance that takes the calls. */
  protected abstract Headroom delegate();

  /** Runs one write. Override it to act around every write. */
  protected <T> T write(Function<Headroom, T> call) {
    return call.apply(delegate());
  }

  /** Runs one read. Override it to act around every read. */
  protected <T> T read(Function<Headroom, T> call) {
    return call.apply(delegate());
  }

  @Override
  public Outcome submit(Write write) {
    return write(write::on);
  }

  @Override
  public long recountAll(
      String bulkId,
      Iterable<StockLevel.Count> counts,
      Consumer<Counter> stale,
      LongConsumer progress) {
    return write(h -> h.recountAll(bulkId, counts, stale, progress));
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
  public List<Change> changes(String after, int max) {
    return read(h -> h.changes(after, max));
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
      CounterFamily family, BigDecimal available, String afterKey, int max) {
    return read(h -> h.listAtOrBelow(family, available, afterKey, max));
  }

  @Override
  public long forget(Collection<Counter> counters) {
    return write(h -> h.forget(counters));
  }

  @Override
  public Headroom tenant(String tenant) {
    return delegate().tenant(tenant);
  }

  @Override
  public AsyncHeadroom async() {
    return delegate().async();
  }

  @Override
  public Maintenance maintenance() {
    return delegate().maintenance();
  }
}
