package dev.headroom.internal.maintenance;

import dev.headroom.Operation;
import dev.headroom.internal.Damage;
import dev.headroom.internal.feed.Publisher;
import dev.headroom.internal.format.FeedFormat;
import dev.headroom.internal.format.IndexFormat;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.CounterRef;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.FirstCall;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Pending;
import dev.headroom.internal.model.Published;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Erases some of one tenant's counters. Requests come first, so that none names a row that is gone,
 * and each step finds what is left to do from what is stored.
 */
final class Forgetting {
  private final Eraser eraser;
  private final Scans scans;
  private final String tenant;
  private final Set<CounterId> series;

  /** Requests of the counters that may have left a note on another counter, or in the feed. */
  private final Set<String> ids = new HashSet<>();

  /** What the entries of one call without an id have in common, on all of its counters. */
  private record Consumption(long at, long attempt, int call, int noteHash) {
    Consumption(LedgerRow.OfHistory page, Entry entry) {
      this(page.writtenAt(), page.attempt(), entry.call(), Objects.hashCode(entry.note()));
    }
  }

  /** Calls of the counters without an id that may have left a note on another counter. */
  private final Set<Consumption> consumptions = new HashSet<>();

  private boolean hasStepsWithNotes;

  Forgetting(Publisher publisher, String tenant, Set<CounterId> series) {
    this.eraser = new Eraser(publisher);
    this.scans = publisher.transactions().scans();
    this.tenant = tenant;
    this.series = series;
  }

  long run() {
    LedgerKey requests = LedgerKey.first(LedgerKey.Kind.REQUEST, tenant);
    eraser.rewriteAll(requests, true, this::request, this::holdsOf);
    if (hasStepsWithNotes && !ids.isEmpty()) {
      // A step may sort before the request that it names.
      eraser.rewriteAll(requests, true, this::request, this::holdsOf);
    }
    series.forEach(this::collectConsumptions);
    if (!ids.isEmpty() || !consumptions.isEmpty()) {
      eraser.rewriteAll(
          LedgerKey.first(LedgerKey.Kind.HISTORY, tenant), true, this::page, row -> List.of());
    }
    for (CounterId counter : series) {
      eraser.deleteCounters(firstOf(counter), id -> id.series().equals(counter));
      eraser.deleteAll(LedgerKey.before(LedgerKey.Kind.REJECTIONS, counter), false, row -> true);
    }
    if (!ids.isEmpty()) {
      scans.ledger(
          requests,
          true,
          chunk ->
              eraser.rewriteSteps(
                  tenant,
                  chunk.stream().filter(row -> ids.contains(row.key().subject().text())).toList(),
                  this::pending));
    }
    eraser.awaitPublishers(tenant);
    eraser.rewriteAll(FeedFormat.ofTenant(tenant, 0), false, this::feed, row -> List.of());
    return eraser.rows() + scans.store().forgetElsewhere(tenant, series);
  }

  private static CounterId firstOf(CounterId series) {
    return series.hasWindows() ? series.inWindow("", null) : series;
  }

  private boolean isErased(CounterId counter) {
    return series.contains(counter.series());
  }

  private LedgerRow request(LedgerRow row) {
    if (!(row instanceof LedgerRow.OfRequest stored)) {
      LedgerKey key = row.key();
      return IndexFormat.links(
          (RequestId) key.subject(),
          key.attempt(),
          row.writtenAt(),
          IndexFormat.links(row).stream().filter(link -> !isErased(link.counter())).toList());
    }
    Request request = RequestFormat.decode(stored);
    FirstCall call = request.call();
    boolean isStepWithNote = call.original() != null && call.note() != null;
    hasStepsWithNotes |= isStepWithNote;
    if (request.counters().noneMatch(this::isErased)
        && !call.forgotten()
        && !(isStepWithNote && ids.contains(call.original()))) {
      return row;
    }
    Request rest = request.without(tenant, this::isErased);
    boolean isPlain =
        request.operation() == Operation.DEDUCT
            && rest.counters().findAny().isEmpty()
            && request.updatedBy() == request.verdict().token()
            && (call.forgotten() || !request.verdict().effects().isEmpty());
    if (!isPlain) {
      ids.add(stored.id().text());
    }
    return RequestFormat.encode(stored.id(), rest);
  }

  private List<HoldRow> holdsOf(LedgerRow row) {
    return row instanceof LedgerRow.OfRequest stored
        ? RequestFormat.decode(stored).holdRows(stored.id()).stream()
            .filter(hold -> isErased(hold.counter()))
            .toList()
        : List.of();
  }

  private void collectConsumptions(CounterId counter) {
    LedgerKey last = LedgerKey.before(LedgerKey.Kind.HISTORY, firstOf(counter));
    for (boolean more = true; more; ) {
      LedgerKey from = last;
      LedgerRow.Chunk chunk =
          scans.read(reader -> reader.scanLedger(from, counter.hasWindows(), Scans.CHUNK));
      more = !chunk.isLast();
      for (LedgerRow row : chunk.rows()) {
        last = row.key();
        more &= isErased((CounterId) last.subject());
        if (isErased((CounterId) last.subject()) && row.body().contains("\"note\"")) {
          LedgerRow.OfHistory page = (LedgerRow.OfHistory) row;
          Damage.logging(() -> PageFormat.decode(page).entries()).orElse(List.of()).stream()
              .filter(entry -> entry.requestId().isEmpty() && entry.note() != null)
              .filter(entry -> entry.call() != Entry.ALONE)
              .forEach(entry -> consumptions.add(new Consumption(page, entry)));
        }
      }
    }
  }

  private Entry entry(Entry entry) {
    boolean isTheirs = ids.contains(entry.requestId()) || ids.contains(entry.original());
    return isTheirs ? entry.withoutNote() : entry;
  }

  private Entry entry(LedgerRow.OfHistory page, Entry entry) {
    return entry.requestId().isEmpty() && consumptions.contains(new Consumption(page, entry))
        ? entry.withoutNote()
        : entry(entry);
  }

  private LedgerRow page(LedgerRow row) {
    LedgerRow.OfHistory stored = (LedgerRow.OfHistory) row;
    if (isErased(stored.counter())) {
      return row;
    }
    Page page = PageFormat.decode(stored);
    return PageFormat.encode(
        stored.counter(),
        new Page(
            page.position(),
            page.at(),
            page.limit(),
            page.used(),
            page.entries().stream().map(entry -> entry(stored, entry)).toList(),
            page.parts(),
            page.rowState()),
        stored.attempt());
  }

  private Pending pending(Pending pending) {
    return pending.with(
        pending.touches().stream(),
        pending.steps().stream()
            .map(
                step ->
                    step.tenant().equals(tenant)
                        ? new Pending.QuietStep(
                            tenant, step.place(), entry(step.entry()), kept(step.counters()))
                        : step));
  }

  private List<CounterRef> kept(List<CounterRef> counters) {
    return counters.stream().filter(counter -> !isErased(counter.id())).toList();
  }

  private LedgerRow feed(LedgerRow row) {
    if (FeedFormat.isLost(row)) {
      return row;
    }
    List<Published> changes = new ArrayList<>();
    FeedFormat.Content content = FeedFormat.decode(row);
    for (Published change : content.changes()) {
      List<Verdict.Effect> rest =
          change.effects().stream().filter(effect -> !isErased(effect.counter())).toList();
      List<CounterRef> unmoved = kept(change.unmoved());
      boolean keepsMovements = rest.size() == change.effects().size();
      if (keepsMovements || !rest.isEmpty() || !unmoved.isEmpty()) {
        Entry what = keepsMovements ? entry(change.what()) : change.what().withoutNote();
        changes.add(new Published(change.place(), change.at(), what, rest, unmoved));
      }
    }
    return FeedFormat.encode(
        row.key(), row.writtenAt(), new FeedFormat.Content(content.token(), changes));
  }
}
