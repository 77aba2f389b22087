package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.CallListener;
import dev.headroom.HeadroomListener;
import dev.headroom.RequestConflictException;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.FirstCall;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.ResolvedLimit;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.RequestId;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An operation whose arguments have been checked. Two commands are never equal. */
public final class Command {
  private final Op op;
  private final @Nullable RequestId id;
  private final @Nullable RequestId target;
  private final List<CallLine> items;
  private final @Nullable LimitResolver resolver;
  private final List<RequestId> ids;
  private List<Attachment> attachments = List.of();
  private @Nullable String note;
  private @Nullable Map<CounterId, Map<String, BigDecimal>> namedLots;
  private long triedAt = Micros.NEVER;
  private List<PlacedDraw> draws = List.of();
  private CallListener listener = CallListener.NONE;
  private CallListener host = CallListener.NONE;

  /**
   * Creates a command.
   *
   * @param id the id to record it under; null for a step that is recorded in its target
   * @param target the earlier request that it acts on, if any
   * @param items one for each counter, in lock order
   * @param resolver null for a sweep, which needs no limit's amount
   */
  public Command(
      Op op,
      @Nullable RequestId id,
      @Nullable RequestId target,
      List<CallLine> items,
      @Nullable LimitResolver resolver) {
    this.op = op;
    this.id = id;
    this.target = target;
    this.items = items;
    this.resolver = resolver;
    if (id == null) {
      ids = target == null ? List.of() : List.of(target);
    } else {
      ids = target == null ? List.of(id) : List.of(id, target);
    }
  }

  public Op op() {
    return op;
  }

  public @Nullable RequestId id() {
    return id;
  }

  public @Nullable RequestId target() {
    return target;
  }

  public List<CallLine> items() {
    return items;
  }

  public LimitResolver resolver() {
    return requireNonNull(resolver);
  }

  public List<PlacedDraw> draws() {
    return draws;
  }

  @CanIgnoreReturnValue
  Command drawing(List<PlacedDraw> draws) {
    this.draws = draws;
    return this;
  }

  /** Sets the caller's text, unless it has one. Only before it is run. */
  public void note(String note) {
    this.note = requireNonNullElse(this.note, note);
  }

  /**
   * Notifies the listener, and keeps the listener that it returns for this call. Only before it is
   * run.
   */
  public void begin(HeadroomListener listener, CallListener.Mode mode) {
    this.listener = listener.onCall(op.operation(), mode);
  }

  public CallListener listener() {
    return listener;
  }

  /**
   * Sets the listener by which a framework such as Spring tracks this call's writers. Only before
   * it is run.
   */
  public void host(CallListener host) {
    this.host = host;
  }

  public CallListener host() {
    return host;
  }

  FirstCall asked() {
    return new FirstCall(op.operation(), original(), charges(), op.terms(this), note);
  }

  /** Returns how much its line for the counter asks of which named lot. */
  Map<String, BigDecimal> lotsOf(CounterId counter) {
    if (namedLots == null) {
      namedLots =
          items.stream()
              .filter(line -> !line.lots().isEmpty())
              .collect(Collectors.toMap(CallLine::id, CallLine::lots));
    }
    return namedLots.getOrDefault(counter, Map.of());
  }

  public Entry entry(BigDecimal usedChange, BigDecimal limitChange) {
    Entry.Cause cause = new Entry.Cause(op.operation(), nameText(), original(), note, 0);
    return new Entry(cause, usedChange, limitChange);
  }

  /** Sets the time of an earlier attempt, which may have committed. */
  public void triedAt(long time) {
    triedAt = time;
  }

  /**
   * Returns a hold's deadline. After such an attempt it is that attempt's deadline, unless this has
   * passed.
   */
  public long deadline(long now, Duration ttl) {
    long asTried = deadlineAsTried(now, ttl);
    return asTried > now ? asTried : now + Micros.of(ttl);
  }

  public long deadlineAsTried(long now, Duration ttl) {
    return Math.min(now, triedAt) + Micros.of(ttl);
  }

  public List<Attachment> attachments() {
    return attachments;
  }

  /** Adds a writer, ahead of those that it has. Only before it is run. */
  public void attach(Attachment attachment) {
    attachments =
        attachments.isEmpty()
            ? List.of(attachment)
            : Stream.concat(Stream.of(attachment), attachments.stream()).toList();
  }

  /** Returns its own id and its target's. A sweep and a consume have neither. */
  public List<RequestId> ids() {
    return ids;
  }

  /** Returns the id that history and errors name. */
  public RequestId name() {
    return ids.get(0);
  }

  /** As {@link #name}, as text: empty if it has no id. */
  public String nameText() {
    return ids.isEmpty() ? "" : name().text();
  }

  public String tenant() {
    return ids.isEmpty() ? items.get(0).id().tenant() : name().tenant();
  }

  /** Returns the target of a step that has an id of its own. */
  public @Nullable String original() {
    return id == null || target == null ? null : target.text();
  }

  /** Returns whether its own id is in use among these stored requests. */
  public boolean isRepeat(Map<RequestId, Request> requests) {
    Request earlier = id == null ? null : requests.get(id);
    return earlier != null && earlier.usesItsId();
  }

  /** Returns whether it may insert a request under its {@link #name}, which it must claim first. */
  public boolean mayInsertItsName() {
    return id != null || (op instanceof Step step && (step.isUndo() || hasWriter()));
  }

  public boolean hasWriter() {
    return !attachments.isEmpty();
  }

  /** Returns whether it may change counters that are known only once its target has been read. */
  public boolean hidesCounters() {
    return op instanceof Step step && step.hidesCounters();
  }

  /** Returns whether it may need its items' history, given the stored requests among its ids. */
  public boolean mayReadHistory(Map<RequestId, Request> requests) {
    RequestId target = target();
    return op.mayReadHistory(target == null ? null : requests.get(target));
  }

  public List<Charge> charges() {
    return items.size() == 1
        ? List.of(items.get(0).charge())
        : items.stream().map(CallLine::charge).toList();
  }

  /**
   * Passes each counter that it may change to the consumer, as the row to insert if none is stored.
   *
   * @param requests the stored requests among its ids
   * @param anyHoldMayBeDue whether another instance may have begun to expire a hold before our
   *     clock would
   */
  public void footprint(
      Map<RequestId, Request> requests,
      long now,
      boolean anyHoldMayBeDue,
      Consumer<CounterRow> counters) {
    for (RequestId named : ids) {
      Request request = requests.get(named);
      if (request != null && request.isDue(anyHoldMayBeDue ? Micros.NEVER : now)) {
        request
            .charges()
            .forEach(charge -> counters.accept(CounterRow.empty(charge.counter(), now)));
      }
    }
    if (isRepeat(requests)) {
      return;
    }
    if (!(op instanceof Step step) || step.addsCounters()) {
      items.forEach(item -> counters.accept(opening(item, now)));
    }
    Request request = target == null ? null : requests.get(target);
    if (request != null && op instanceof Step step) {
      // These rows exist, unless retention has deleted their finished window.
      step.reach(this, request)
          .forEach(charge -> counters.accept(CounterRow.empty(charge.counter(), now)));
    }
  }

  /** The row is inserted as its first use will leave it, which saves writing it twice. */
  private CounterRow opening(CallLine item, long now) {
    if (item.counter().isStock() || op instanceof Sweep) {
      return CounterRow.empty(item.id(), now);
    }
    ResolvedLimit resolved = resolver().resolved(item, now);
    return new CounterRow(
        item.id(),
        requireNonNullElse(resolved.amount(), ZERO),
        ZERO,
        0,
        0,
        resolved.source(),
        resolved.at(),
        Micros.NEVER,
        item.startsAt(),
        item.resetsAt(),
        ZERO,
        0,
        "");
  }

  RequestConflictException conflict(String difference) {
    return new RequestConflictException(name().text(), difference);
  }
}
