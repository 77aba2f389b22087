package dev.headroom.internal.commit;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.Operation;
import dev.headroom.RequestState;
import dev.headroom.internal.format.IndexFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Account;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Plan;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.Edit;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The ids that one transaction has locked, and what it writes to the ledger. */
public final class Ledger {
  private static final int UNSIZED_BYTES = 2_000 * RequestFormat.BYTES_PER_LINE;

  /** The ledger's part of a {@link WriteSet}. */
  record Writes(List<LedgerRow> puts, List<LedgerRow> deletes) {}

  private final StoreTransaction tx;
  private final long token;

  /** Claims an id for which no request is planned. */
  private final Request placeholder;

  private final int maxBody;
  private final Options options;

  /** Locked, and left unparsed until the batch is known to have room for them. */
  private final Map<RequestId, LedgerRow.OfRequest> unread = new HashMap<>();

  private final Map<RequestId, Request> found = new HashMap<>();

  /** The rows that this transaction has inserted. */
  private final Map<RequestId, Request> claimed = new HashMap<>();

  /** The plan from which they were made. */
  private @Nullable Plan claimedFor;

  /** That plan's history, if it was inserted with the ids. */
  private List<LedgerRow> earlyRecords = List.of();

  private final Set<RequestId> rewritten = new HashSet<>(0);
  private long unsizedBytesLeft;

  Ledger(StoreTransaction tx, long token, Options options) {
    this.options = options;
    this.tx = tx;
    this.token = token;
    this.placeholder = Request.undoneEarly(Operation.CANCEL, 0, token);
    this.maxBody =
        options.mustStaySmall()
            ? Decision.TooLarge.LEAST_LINES * RequestFormat.BYTES_PER_LINE
            : Integer.MAX_VALUE;
    this.unsizedBytesLeft = options.mustStaySmall() ? UNSIZED_BYTES : Long.MAX_VALUE;
  }

  Map<RequestId, Request> found() {
    return found;
  }

  boolean has(RequestId id) {
    return unread.containsKey(id) || found.containsKey(id) || claimed.containsKey(id);
  }

  /** Locks those of the sorted ids that exist. */
  void lock(List<RequestId> ids) {
    if (!ids.isEmpty()) {
      tx.lockRequests(ids, maxBody).forEach(row -> unread.put(row.id(), row));
    }
  }

  /**
   * Parses these requests and returns 0. If they are too large for this batch, returns about how
   * many lines they have.
   */
  int read(List<RequestId> ids, boolean expected) {
    if (unread.isEmpty()) {
      return 0;
    }
    List<LedgerRow.OfRequest> rows =
        ids.stream().map(unread::get).filter(Objects::nonNull).toList();
    long bytes = rows.stream().mapToLong(LedgerRow.OfRequest::size).sum();
    if (bytes > maxBody || (!expected && bytes > unsizedBytesLeft)) {
      return (int) (bytes / RequestFormat.BYTES_PER_LINE) + 1;
    }
    unsizedBytesLeft -= expected ? 0 : bytes;
    for (LedgerRow.OfRequest row : rows) {
      found.put(row.id(), RequestFormat.decode(row));
      unread.remove(row.id());
    }
    return 0;
  }

  /** Reads the balances of the first verdicts that these commands repeat. */
  void completeRepeats(List<Command> commands) {
    Map<RequestId, Request> lacking = new HashMap<>(0);
    for (int i = 0; i < commands.size() && !found.isEmpty(); i++) {
      RequestId id = commands.get(i).id();
      Request earlier = id == null ? null : found.get(id);
      if (earlier != null && earlier.lacksBalances()) {
        lacking.put(id, earlier);
      }
    }
    if (!lacking.isEmpty()) {
      found.putAll(FirstBalances.read(tx, lacking));
    }
  }

  /**
   * Locks each of the sorted ids, by inserting it as the plan has it. Returns whether all were
   * free.
   *
   * @param withRecords whether the same statement inserts the plan's history
   */
  @CanIgnoreReturnValue
  boolean claim(List<RequestId> ids, @Nullable Plan plan, boolean withRecords) {
    claimedFor = plan;

    List<LedgerRow> rows = new ArrayList<>(ids.size());
    for (RequestId id : ids) {
      Request planned = plan == null ? null : plan.requests().get(id);
      Request request = planned == null ? placeholder : FirstBalances.leftOut(planned, Map.of());
      claimed.put(id, request);
      rows.add(RequestFormat.encode(id, request));
    }
    if (rows.isEmpty()) {
      return true;
    }
    if (withRecords) {
      earlyRecords = recordsOf(requireNonNull(plan));
      rows.addAll(earlyRecords);
    }
    if (tx.claim(rows)) {
      return true;
    }
    lock(ids);
    for (int i = 0; i < ids.size(); i++) {
      LedgerRow.OfRequest row = unread.get(ids.get(i));
      if (row == null) {
        throw new StoreException(StoreException.Kind.LOCKED, "A request was being deleted", null);
      }
      // Each body carries this attempt's token, so only our own insert can match.
      boolean ours =
          rows.get(i).body().length() == row.size() && rows.get(i).body().startsWith(row.body());
      (ours ? unread : claimed).remove(row.id());
    }
    return false;
  }

  /** Returns the rows of these new ids, as the plan has them, and then the plan's history. */
  List<LedgerRow> inserts(List<RequestId> ids, Plan plan) {
    List<LedgerRow> rows = new ArrayList<>(ids.size() + 2);
    ids.forEach(id -> rows.add(RequestFormat.encode(id, requireNonNull(plan.requests().get(id)))));
    rows.addAll(recordsOf(plan));
    return rows;
  }

  /** Returns the stored requests that the plan changes. */
  Writes changesToFound(Plan plan) {
    List<LedgerRow> puts = new ArrayList<>(0);
    for (RequestId id : found.keySet()) {
      Request changed = plan.requests().get(id);
      if (changed != null) {
        puts.add(RequestFormat.encode(id, changed));
      }
    }
    return new Writes(puts, List.of());
  }

  /** Returns whether a request that is locked, parsed or not, may be an open hold. */
  boolean mayHaveAHold() {
    return found.values().stream().anyMatch(request -> request.state() == RequestState.HELD)
        || unread.values().stream().anyMatch(RequestFormat::mayBeHeld);
  }

  /**
   * Returns the plan's history, and its requests whose rows are not yet written or have changed
   * since the claim.
   */
  @SuppressWarnings("ReferenceEquality") // A plan that holds is kept.
  Writes writes(Plan plan) {
    rewritten.clear();
    Map<CounterId, Long> moved = plan == claimedFor ? Map.of() : moved(plan);
    List<LedgerRow> puts = new ArrayList<>();
    Map<LedgerKey, Long> movedRows = new HashMap<>(0);
    plan.requests()
        .forEach(
            (id, request) -> {
              Request stored = claimed.get(id);
              if (stored == null
                  || stored == placeholder
                  || (plan != claimedFor
                      && !stored.equals(FirstBalances.leftOut(request, moved)))) {
                rewritten.add(id);
                puts.add(RequestFormat.encode(id, request));
              } else if (!moved.isEmpty()) {
                noteMoves(stored, moved, movedRows);
              }
            });
    if (plan != claimedFor) {
      deleteEarlyRecords();
    }
    if (earlyRecords.isEmpty()) {
      puts.addAll(recordsOf(plan));
    }
    movedRows.forEach((key, versions) -> puts.add(IndexFormat.moved(key, plan.at(), versions)));
    List<LedgerRow> unused = new ArrayList<>(0);
    for (RequestId id : claimed.keySet()) {
      if (!plan.requests().containsKey(id)) {
        unused.add(LedgerRow.OfRequest.placeholder(id));
      }
    }
    return new Writes(puts, unused);
  }

  /** The next plan's history may have the same keys, so the old rows must go first. */
  void deleteEarlyRecords() {
    if (!earlyRecords.isEmpty()) {
      tx.edit(Edit.delete(earlyRecords));
      earlyRecords = List.of();
    }
  }

  /**
   * Returns, for each counter, how many versions other transactions have added since the ids were
   * claimed.
   */
  private Map<CounterId, Long> moved(Plan plan) {
    Map<CounterId, Long> expected = new HashMap<>();
    if (claimedFor != null) {
      claimedFor
          .accounts()
          .forEach(account -> expected.put(account.before().id(), account.before().version()));
    }
    Map<CounterId, Long> moved = new HashMap<>();
    for (Account account : plan.accounts()) {
      CounterRow row = account.before();
      long versions = row.version() - expected.getOrDefault(row.id(), row.version());
      if (versions > 0) {
        moved.put(row.id(), versions);
      }
    }
    return moved;
  }

  private void noteMoves(Request stored, Map<CounterId, Long> moved, Map<LedgerKey, Long> rows) {
    for (Verdict.Effect effect : stored.verdict().effects()) {
      Long versions = moved.get(effect.counter());
      if (versions != null && effect.lacksBalance()) {
        rows.put(
            IndexFormat.movedKey(
                effect.counter(), LedgerRow.OfHistory.versionAt(-effect.page()), token),
            versions);
      }
    }
  }

  /**
   * Deletes, in a later transaction, the claims that have been committed. Returns whether there
   * were any.
   */
  boolean deleteClaims(StoreTransaction later) {
    List<RequestId> ids = claimed.keySet().stream().sorted().toList();
    List<LedgerRow.OfRequest> ours =
        ids.isEmpty()
            ? List.of()
            : later.lockRequests(ids, Integer.MAX_VALUE).stream()
                .filter(row -> RequestFormat.decode(row).verdict().token() == token)
                .toList();
    if (!ours.isEmpty()) {
      later.edit(Edit.delete(ours));
    }
    return !ours.isEmpty();
  }

  /** Returns a request of the plan that was written, as its row has it. */
  Request asStored(RequestId id, Request planned) {
    return rewritten.contains(id) ? planned : claimed.getOrDefault(id, planned);
  }

  List<LedgerRow> recordsOf(Plan plan) {
    return LedgerRecords.of(plan, options.joined(), options.sharded());
  }
}
