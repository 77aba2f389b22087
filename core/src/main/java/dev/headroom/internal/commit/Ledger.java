package dev.headroom.internal.commit;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.Operation;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.plan.Plan;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The ids that one transaction has locked, and what it writes to the ledger. */
public final class Ledger {
  /** A request with this many lines has a batch of its own. */
  public static final int LARGE_LINES = 480;

  private static final int SURPRISE_BYTES = 2_000 * RequestFormat.BYTES_PER_LINE;

  private final StoreTransaction tx;
  private final long token;
  private final int maxBody;
  private final boolean joined;

  /** Locked, and left unparsed until the batch is known to have room for them. */
  private final Map<RequestId, LedgerRow.OfRequest> unread = new HashMap<>();

  private final Map<RequestId, Request> found = new HashMap<>();
  private final Map<RequestId, Request> inserted = new HashMap<>();
  private long surpriseLeft;

  /** The plan whose history was inserted with the ids, and that history. */
  private @Nullable Plan early;

  private List<LedgerRow> earlyRecords = List.of();

  Ledger(StoreTransaction tx, long token, boolean joined, boolean mustStaySmall) {
    this.joined = joined;
    this.tx = tx;
    this.token = token;
    this.maxBody = mustStaySmall ? LARGE_LINES * RequestFormat.BYTES_PER_LINE : Integer.MAX_VALUE;
    this.surpriseLeft = mustStaySmall ? SURPRISE_BYTES : Long.MAX_VALUE;
  }

  Map<RequestId, Request> found() {
    return found;
  }

  boolean has(RequestId id) {
    return unread.containsKey(id) || found.containsKey(id) || inserted.containsKey(id);
  }

  /** Locks those of the sorted ids that exist. */
  void lock(List<RequestId> ids) {
    if (!ids.isEmpty()) {
      tx.lockRequests(ids, maxBody).forEach(row -> unread.put(row.id(), row));
    }
  }

  /**
   * Parses these requests and returns 0, or returns about how many lines they have if that is too
   * many.
   */
  int read(List<RequestId> ids, boolean expected) {
    if (unread.isEmpty()) {
      return 0;
    }
    List<LedgerRow.OfRequest> rows =
        ids.stream().map(unread::get).filter(Objects::nonNull).toList();
    long bytes = rows.stream().mapToLong(LedgerRow.OfRequest::size).sum();
    if (bytes > maxBody || (!expected && bytes > surpriseLeft)) {
      return (int) (bytes / RequestFormat.BYTES_PER_LINE) + 1;
    }
    surpriseLeft -= expected ? 0 : bytes;
    for (LedgerRow.OfRequest row : rows) {
      found.put(row.id(), RequestFormat.decode(row));
      unread.remove(row.id());
    }
    return 0;
  }

  void claimAsUnknown(RequestId id) {
    claim(List.of(id), Map.of());
  }

  /**
   * Locks each of the sorted ids, by inserting it as the guess has it. Returns whether all were
   * free.
   *
   * @param withHistory whether to insert its history too, which saves a statement if the guess
   *     holds and costs one if not
   */
  boolean claim(List<RequestId> ids, Plan guess, boolean withHistory) {
    if (withHistory) {
      early = guess;
      earlyRecords = recordsOf(guess);
    }
    return claim(ids, guess.requests());
  }

  @CanIgnoreReturnValue
  private boolean claim(List<RequestId> ids, Map<RequestId, Request> expected) {
    Request placeholder = Request.undoneEarly(Operation.CANCEL, 0, token);
    List<LedgerRow> rows = new ArrayList<>(ids.size() + earlyRecords.size());
    for (RequestId id : ids) {
      Request request = expected.getOrDefault(id, placeholder);
      inserted.put(id, request);
      rows.add(RequestFormat.encode(id, request));
    }
    rows.addAll(earlyRecords);
    if (rows.isEmpty() || tx.claim(rows)) {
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
      (ours ? unread : inserted).remove(row.id());
    }
    return false;
  }

  /** Writes a plan's requests and history, with no statement for what is already right. */
  @SuppressWarnings("ReferenceEquality") // A guess that holds is kept as the plan.
  void write(Plan plan) {
    List<LedgerRow> changed = new ArrayList<>();
    List<LedgerRow> unused = new ArrayList<>();
    plan.requests()
        .forEach(
            (id, request) -> {
              if (!request.equals(inserted.get(id))) {
                changed.add(RequestFormat.encode(id, request));
              }
            });
    inserted.keySet().stream()
        .filter(id -> !plan.requests().containsKey(id))
        .map(LedgerRow.OfRequest::placeholder)
        .forEach(unused::add);
    if (plan != early) {
      List<LedgerRow> records = recordsOf(plan);
      changed.addAll(records);
      Set<LedgerKey> kept =
          earlyRecords.isEmpty()
              ? Set.of()
              : records.stream().map(LedgerRow::key).collect(Collectors.toSet());
      earlyRecords.stream().filter(guessed -> !kept.contains(guessed.key())).forEach(unused::add);
    }
    if (!changed.isEmpty()) {
      tx.putLedger(changed);
    }
    if (!unused.isEmpty()) {
      tx.deleteLedger(unused);
    }
  }

  List<LedgerRow> recordsOf(Plan plan) {
    return Records.of(plan, joined, tx.isSharded());
  }
}
