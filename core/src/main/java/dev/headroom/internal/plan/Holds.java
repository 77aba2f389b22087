package dev.headroom.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.stock.Holder;
import dev.headroom.internal.stock.Piece;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.RequestId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of one batch's holds: which are open, and which must be deleted and inserted. */
public final class Holds {
  private final Books books;
  private final Planner.Facts facts;
  private final Map<RequestId, Request> changed;
  private final List<HoldRow> toDelete;
  private final List<HoldRow> more = new ArrayList<>(0);

  /** The rows that losses have given to holds whose requests are not locked. */
  private final Map<CounterId, Map<RequestId, List<HoldRow>>> amended = new HashMap<>(0);

  private final Set<RequestId> expired = new HashSet<>();

  Holds(Books books, Planner.Facts facts, Map<RequestId, Request> changed) {
    this.books = books;
    this.facts = facts;
    this.changed = changed;
    toDelete = new ArrayList<>(facts.due().rows());
  }

  /** Notes that the hold's rows are among the due ones, or gone. */
  void expired(RequestId id) {
    expired.add(id);
  }

  /**
   * Returns whether another instance has begun to expire the hold, and this batch has not recorded
   * that yet. Afterwards the batch may take the hold again.
   */
  boolean isBroken(RequestId id) {
    return facts.due().broken().contains(id) && !expired.contains(id);
  }

  /** Returns the counter's open holds, unless they are too many to read or to keep. */
  public Optional<List<HoldRow>> openToSpare(CounterId counter) {
    List<HoldRow> read =
        facts.due().open().stream().filter(hold -> hold.counter().equals(counter)).toList();
    List<HoldRow> open = withChanges(counter, read).toList();
    int bytes = open.stream().mapToInt(hold -> hold.request().text().getBytes(UTF_8).length).sum();
    return read.size() > DueHolds.MAX_OPEN || bytes > DueHolds.MAX_OPEN_ID_BYTES
        ? Optional.empty()
        : Optional.of(open);
  }

  private Stream<HoldRow> withChanges(CounterId counter, List<HoldRow> read) {
    return Stream.concat(
        read.stream().filter(hold -> !changed.containsKey(hold.request())),
        changed.entrySet().stream()
            .flatMap(each -> each.getValue().holdRows(each.getKey()).stream())
            .filter(hold -> hold.counter().equals(counter)));
  }

  /** Returns the item's open holds, for one command. They are read only if they are asked for. */
  public Holder.All of(CounterId item) {
    return new Holder.All() {
      private @Nullable Map<RequestId, List<HoldRow>> rows;
      private List<Holder> holders = List.of();

      @Override
      public List<Holder> newestFirst() {
        if (rows == null) {
          boolean mayHaveAny = books.account(item).before().nextDue() != Micros.NEVER;
          rows = byHold(item, mayHaveAny ? books.sideRows().openHolds(item) : List.of());
          holders = holders(item, rows);
        }
        return holders;
      }

      @Override
      public void amend(Holder holder, List<Part> parts) {
        Holds.this.amend(
            requireNonNull(requireNonNull(rows).get(holder.row().request())),
            holder.claim().with(parts, 0));
      }
    };
  }

  private Map<RequestId, List<HoldRow>> byHold(CounterId item, List<HoldRow> read) {
    Map<RequestId, List<HoldRow>> rows =
        withChanges(item, read)
            .collect(Collectors.groupingBy(HoldRow::request, HashMap::new, Collectors.toList()));
    rows.putAll(amended.getOrDefault(item, Map.of()));
    rows.keySet().removeIf(this::isBroken);
    rows.values().removeIf(List::isEmpty);
    return rows;
  }

  private static List<Holder> holders(CounterId item, Map<RequestId, List<HoldRow>> rows) {
    return rows.values().stream()
        .map(own -> new Holder(own.get(0), Charge.of(item, own)))
        .sorted(Holder.NEWEST_FIRST)
        .toList();
  }

  private void amend(List<HoldRow> rows, Charge claim) {
    HoldRow any = rows.get(0);
    Request known = books.request(any.request());
    if (known != null) {
      List<Charge> charges =
          known.charges().stream()
              .map(
                  charge ->
                      charge.counter().equals(claim.counter())
                          ? charge.with(claim.parts(), 0)
                          : charge)
              .toList();
      books.put(
          any.request(), known.changed(known.state(), charges, known.deadline(), books.now()));
      return;
    }
    List<HoldRow> fresh = new ArrayList<>();
    boolean isCounted = rows.stream().anyMatch(HoldRow::first);
    for (Part part : claim.allParts()) {
      fresh.add(any.of(part.lapsesAt(), part.amount(), isCounted && fresh.isEmpty()));
    }
    if (amended.computeIfAbsent(claim.counter(), item -> new HashMap<>()).put(any.request(), fresh)
        == null) {
      toDelete.addAll(rows);
    }
  }

  /** Returns the counter's rows that the batch has closed or expired so far. */
  List<HoldRow> unwritten(CounterId counter) {
    return Stream.concat(facts.due().rows().stream(), more.stream())
        .filter(row -> row.counter().equals(counter))
        .toList();
  }

  /** Notes that all of these claims of a hold are sold. */
  public void sold(Command command, Request hold, List<Charge> claims) {
    for (Charge claim : claims) {
      sold(
          command,
          hold,
          claim,
          claim.hasDebts()
              ? books.stock(claim.counter()).inventory().piecesOf(claim, true)
              : List.of());
    }
  }

  /**
   * Notes that held units are sold, with the pieces of stock that they consist of. No entry of the
   * history shows that, so closed rows do, for earlier levels and late counts.
   */
  public void sold(Command command, Request hold, Charge claim, List<Piece> pieces) {
    CounterId counter = claim.counter();
    if (!pieces.isEmpty()) {
      books.stock(counter).sell(requireNonNull(command.target()).text(), pieces);
    }
    if (!counter.recoversOverTime()) {
      List<Part> lots = pieces.isEmpty() ? claim.parts() : Piece.byLot(pieces);
      long closedAt = Math.max(books.now(), hold.updatedAt());
      long position =
          counter.isStock() && facts.counters().containsKey(counter)
              ? books.stock(counter).nextPosition()
              : 0;
      for (Part part : claim.with(counter.isStock() ? lots : List.of(), 0).allParts()) {
        more.add(
            new HoldRow(
                counter,
                closedAt,
                Micros.NEVER,
                command.name(),
                part.lapsesAt(),
                part.amount(),
                false,
                0,
                position));
      }
    }
  }

  /**
   * Changes rows of holds that disagree with their requests, and no balance. What the counter's row
   * keeps of its holds is worked out anew.
   */
  public void repair(CounterId counter, List<HoldRow> stray, List<HoldRow> missing) {
    Set<HoldRow> toDrop = new TreeSet<>(HoldRow.ORDER);
    toDrop.addAll(stray);
    Map<RequestId, List<HoldRow>> right = new HashMap<>();
    stray.forEach(row -> right.put(row.request(), new ArrayList<>()));
    missing.forEach(row -> right.computeIfAbsent(row.request(), id -> new ArrayList<>()).add(row));
    // Each such hold gets all its rows anew, so that a loss in this plan takes from the right ones.
    List<HoldRow> open = books.sideRows().openHolds(counter);
    for (HoldRow row : open) {
      List<HoldRow> own = right.get(row.request());
      if (own != null && toDrop.add(row)) {
        own.add(row);
      }
    }
    facts.due().rows().forEach(toDrop::remove);
    toDelete.addAll(toDrop);
    amended.computeIfAbsent(counter, id -> new HashMap<>()).putAll(right);
    books.account(counter).sumAllocations(open);
    if (books.account(counter) instanceof StockAccount item) {
      item.inventory().restoreHeldCovers(holders(counter, byHold(counter, open)));
    }
  }

  /** The rows to delete and to insert. */
  record Writes(List<HoldRow> toDelete, List<HoldRow> toInsert) {}

  /** Tells the accounts of the rows. A counter is unlocked only if its deadlines move back. */
  Writes close(Map<CounterId, Account> accounts) {
    List<HoldRow> toInsert = new ArrayList<>();
    changed.forEach(
        (id, request) -> {
          Request stored = facts.requests().get(id);
          if (stored != null && !expired.contains(id)) {
            List<HoldRow> checked = facts.due().checked().get(id);
            toDelete.addAll(checked != null ? checked : stored.holdRows(id));
          }
          toInsert.addAll(request.holdRows(id));
        });
    amended.values().forEach(ofItem -> ofItem.values().forEach(toInsert::addAll));
    toInsert.addAll(more);
    for (HoldRow row : toInsert) {
      Account account = accounts.get(row.counter());
      if (account != null) {
        account.holdUntil(row.expiresAt());
        account.noteRow(row, row.amount());
      }
    }
    for (HoldRow row : toDelete) {
      Account account = accounts.get(row.counter());
      if (account != null) {
        account.noteRow(row, row.amount().negate());
      }
    }
    toDelete.sort(HoldRow.ORDER);
    return new Writes(toDelete, toInsert);
  }
}
