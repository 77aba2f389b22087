package dev.headroom.internal.feed;

import dev.headroom.internal.Damage;
import dev.headroom.internal.format.PendingFormat;
import dev.headroom.internal.model.Pending;
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.StoreReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the pending transactions that may come next in the feed.
 *
 * <p>The queue is in the order of the times at which they were decided. That is nearly the order of
 * their commits, but clocks differ and locks are waited for. So each transaction is put after its
 * dependencies: those that wrote its counters' previous versions, or last changed its requests. A
 * dependency committed first, so it is either published already or visible in the queue.
 */
final class Backlog {
  private static final int MAX_CHANGES = 20_000;
  private static final int MAX_WEIGHT = 100_000;
  private static final int MAX_VERSIONS_BACK = 64;

  /** A transaction in the queue. A damaged one is treated as empty. */
  record Queued(LedgerKey key, Pending pending, boolean isDamaged) {
    static Queued of(LedgerRow row) {
      Pending none = new Pending(PendingFormat.stampOf(row), 0, List.of(), List.of(), List.of());
      return Damage.logging(() -> new Queued(row.key(), PendingFormat.decode(row), false))
          .orElse(new Queued(row.key(), none, true));
    }
  }

  private record Version(CounterId counter, long number) {}

  private final StoreReader reader;
  private final String owner;
  private final Map<Pending.Stamp, Queued> known = new LinkedHashMap<>();
  private final Map<Version, Queued> byVersion = new HashMap<>();
  private final Set<Pending.Stamp> damaged = new HashSet<>();
  private final Set<String> tenantsAfterDamage = new HashSet<>();
  private int weight;
  private boolean isAll = true;

  /** Reads the front of the queue, which the caller has locked. */
  Backlog(StoreReader reader, String owner) {
    this.reader = reader;
    this.owner = owner;
    List<LedgerRow> rows = new ArrayList<>();
    long upTo = Long.MAX_VALUE;
    for (LedgerKey lane : PendingFormat.lanes(owner)) {
      LedgerRow.Chunk chunk = reader.scanLedger(lane, false, Scans.CHUNK);
      rows.addAll(chunk.rows());
      if (!chunk.isLast()) {
        isAll = false;
        upTo = Math.min(upTo, rows.get(rows.size() - 1).key().position());
      }
    }
    reader
        .scanLedger(PendingFormat.marks(owner), false, Scans.CHUNK)
        .rows()
        .forEach(mark -> damaged.add(PendingFormat.stampOf(mark)));
    long last = upTo;
    rows.stream().filter(row -> row.key().position() <= last).map(Queued::of).forEach(this::add);
  }

  private void add(Queued queued) {
    known.put(queued.pending.stamp(), queued);
    queued
        .pending
        .touches()
        .forEach(touch -> byVersion.put(new Version(touch.counter(), touch.version()), queued));
    weight += 1 + queued.pending.size();
    if (queued.isDamaged) {
      damaged.add(queued.pending.stamp());
    }
  }

  /** Returns the tenants of counters whose previous version a damaged transaction wrote. */
  Set<String> tenantsAfterDamage() {
    return tenantsAfterDamage;
  }

  /** Returns whether {@link #next} has returned all that was in the queue. */
  boolean isAll() {
    return isAll;
  }

  /** Returns those at the front that were decided before the time. */
  List<Queued> before(long time) {
    return known.values().stream().filter(queued -> queued.pending.stamp().at() < time).toList();
  }

  /**
   * Returns the next transactions, each after its dependencies. There are none only if the queue is
   * empty.
   */
  List<Queued> next() {
    loadDependencies();
    List<Queued> ordered = new ArrayList<>();
    Set<Pending.Stamp> visited = new HashSet<>();
    Deque<Queued> path = new ArrayDeque<>();
    Deque<Iterator<Queued>> remaining = new ArrayDeque<>();
    remaining.push(
        known.values().stream()
            .sorted(Comparator.comparingLong(queued -> queued.pending.stamp().at()))
            .iterator());
    // Depth first without recursion, since a chain may be as long as the queue.
    for (int changes = 0;
        changes < MAX_CHANGES && (!path.isEmpty() || remaining.element().hasNext()); ) {
      if (remaining.element().hasNext()) {
        Queued queued = remaining.element().next();
        if (visited.add(queued.pending.stamp())) {
          path.push(queued);
          remaining.push(dependenciesOf(queued.pending).iterator());
        }
      } else {
        remaining.pop();
        changes += path.element().pending.size();
        ordered.add(path.pop());
      }
    }
    isAll &= ordered.size() == known.size();
    return ordered;
  }

  private Stream<Queued> dependenciesOf(Pending pending) {
    return Stream.concat(
            previousVersions(pending).map(byVersion::get), pending.after().stream().map(known::get))
        .filter(Objects::nonNull);
  }

  private static Stream<Version> previousVersions(Pending pending) {
    return pending.touches().stream()
        .filter(touch -> touch.version() > 1)
        .map(touch -> new Version(touch.counter(), touch.version() - 1));
  }

  private void loadDependencies() {
    List<Queued> unchecked = List.copyOf(known.values());
    for (int back = 1; !unchecked.isEmpty(); back = Math.min(2 * back, MAX_VERSIONS_BACK)) {
      List<LedgerKey> keys = PendingFormat.keys(owner, unknownBefore(unchecked, back));

      unchecked = reader.ledgerRows(keys).stream().map(Queued::of).toList();
      if (!unchecked.isEmpty() && weight > MAX_WEIGHT) {
        // The later ones can wait, and memory stays bounded.
        known.clear();
        byVersion.clear();
        weight = 0;
        isAll = false;
      }
      unchecked.forEach(this::add);
    }
  }

  /**
   * Returns the dependencies that have not been loaded. A page of history names the transaction
   * that wrote it. Reading several versions back at once saves queries on a long chain.
   */
  private Set<Pending.Stamp> unknownBefore(List<Queued> some, int back) {
    Set<Pending.Stamp> stamps = new HashSet<>();
    List<LedgerRow.Range> ranges = new ArrayList<>();
    for (Queued queued : some) {
      stamps.addAll(queued.pending.after());
      previousVersions(queued.pending)
          .filter(version -> !byVersion.containsKey(version))
          .forEach(
              version ->
                  ranges.add(
                      Pages.ofVersions(
                          version.counter,
                          version.number - (ranges.size() < MAX_VERSIONS_BACK ? back - 1 : 0),
                          version.number)));
    }
    Pages.read(
        reader,
        ranges,
        page -> {
          stamps.add(Pending.Stamp.of(page));
          if (damaged.contains(Pending.Stamp.of(page))) {
            tenantsAfterDamage.add(page.counter().tenant());
          }
        });
    stamps.removeAll(known.keySet());
    return stamps;
  }
}
