package dev.headroom.internal.engine;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Claim;
import dev.headroom.Counter;
import dev.headroom.NotAppliedException;
import dev.headroom.internal.Cursors;
import dev.headroom.internal.Slices;
import dev.headroom.internal.Texts;
import dev.headroom.internal.format.IndexFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Trace;
import dev.headroom.internal.model.Trait;
import dev.headroom.internal.plan.Account;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.StockAccount;
import dev.headroom.internal.stock.Piece;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.StoreReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which lots requests have now. Their own rows tell only a part of that. */
record Claims(Reads reads) {
  /** A request may have half a megabyte. */
  private static final int REQUESTS_AT_ONCE = 32;

  private static final int CHUNK = 500;

  /** A request with what it has of each item. */
  record Found(RequestId id, Request request, SortedMap<CounterId, List<Piece>> pieces) {
    Found with(Request completed) {
      return new Found(id, completed, pieces);
    }

    List<Claim> claims() {
      return pieces.entrySet().stream()
          .map(item -> claim(DefinedCounter.of(item.getKey()), item.getValue()))
          .toList();
    }

    private Claim claim(Counter counter, List<Piece> some) {
      Trace trace = Piece.trace(some);
      return new Claim(
          id.text(),
          counter,
          Piece.sum(some),
          Piece.sum(some.stream().filter(Piece::held).toList()),
          trace.lots(),
          trace.owed());
    }
  }

  List<Claim> ofLot(Counter lot, String after, int max) {
    long key = LotInfo.keyOf(Arguments.lotName("claims", lot));
    Cursors.checkMax(max);
    CounterId item = reads.item(lot, reads.in().time()).id();
    List<Claim> claims = new ArrayList<>();
    String last = Texts.within("after", after, 0, Texts.MAX_BYTES);
    for (boolean more = true; more && claims.size() < max; ) {
      int wanted = Math.max(max, CHUNK);
      List<RequestId> ids = takers(item, key, last, wanted);
      for (List<RequestId> some : Slices.of(ids, REQUESTS_AT_ONCE)) {
        if (claims.size() == max) {
          break;
        }
        for (Found found :
            reads.read(reader -> atOneMoment(reader, some, item::equals, reads.now()))) {
          List<Piece> ofLot =
              found.pieces.getOrDefault(item, List.of()).stream()
                  .filter(piece -> piece.key() == key)
                  .toList();
          if (!ofLot.isEmpty() && claims.size() < max) {
            claims.add(found.claim(lot, ofLot));
          }
        }
        last = some.get(some.size() - 1).text();
      }
      more = ids.size() == wanted;
    }
    return claims;
  }

  /** Returns the next ids that have ever got units of the lot, by expired holds too. */
  private List<RequestId> takers(CounterId item, long lot, String after, int max) {
    RequestId start = new RequestId(item.tenant(), after);
    NavigableSet<RequestId> ids = new TreeSet<>();
    Consumer<String> offer =
        text -> {
          RequestId id = new RequestId(item.tenant(), text);
          if (id.compareTo(start) > 0 && ids.add(id) && ids.size() > max) {
            ids.pollLast();
          }
        };
    reads
        .read(
            reader ->
                ConsistentRead.ask(
                    reader, List.of(item), reads.now(), account -> account.inventory().takers()))
        .values()
        .forEach(takers -> takers.getOrDefault(lot, Set.of()).forEach(offer));
    LedgerKey last = new LedgerKey(LedgerKey.Kind.TAKERS, item, lot, Long.MIN_VALUE);
    for (boolean more = true; more; ) {
      LedgerKey from = last;
      LedgerRow.Chunk chunk = reads.read(reader -> reader.scanLedger(from, false, CHUNK));
      more = !chunk.isLast();
      for (LedgerRow row : chunk.rows()) {
        last = row.key();
        more &= last.position() == lot;
        if (last.position() == lot) {
          IndexFormat.takers(row).forEach(offer);
        }
      }
    }
    return List.copyOf(ids);
  }

  /** Returns those of the requests that exist, in order, each with its claims on these items. */
  static List<Found> atOneMoment(
      StoreReader reader, List<RequestId> ids, Predicate<CounterId> items, long now) {
    List<Found> found = new ArrayList<>(ids.size());
    Map<RequestId, LedgerRow.OfRequest> rows = rows(reader, ids);
    for (RequestId id : ids) {
      LedgerRow.OfRequest row = rows.get(id);
      if (row != null) {
        found.add(atOneMoment(reader, row, items, now));
      }
    }
    return found;
  }

  private static Map<RequestId, LedgerRow.OfRequest> rows(StoreReader reader, List<RequestId> ids) {
    Stream<LedgerRow.OfRequest> rows =
        ids.size() == 1
            ? reader.request(ids.get(0)).stream()
            : reader.ledgerRows(ids.stream().map(LedgerKey::of).toList()).stream()
                .map(LedgerRow.OfRequest.class::cast);
    return rows.collect(Collectors.toMap(LedgerRow.OfRequest::id, row -> row));
  }

  /**
   * A debt changes with its request or its hold's rows, so those must stand still round its read.
   */
  private static Found atOneMoment(
      StoreReader reader, LedgerRow.OfRequest first, Predicate<CounterId> items, long now) {
    RequestId id = first.id();
    LedgerRow.OfRequest row = first;
    for (int i = 0; i < ConsistentRead.MAX_TRIES; i++) {
      Request stored = RequestFormat.decode(row);
      Set<HoldRow> holds = holdRows(reader, id, stored, items, now);
      Request request = holds.isEmpty() ? stored : stored.withLotsOf(List.copyOf(holds));
      Found found = new Found(id, stored, pieces(reader, request, items, now));
      if (Charge.plus(request.standing(now), request.captured()).stream()
          .noneMatch(Charge::hasDebts)) {
        return found;
      }
      LedgerRow.OfRequest again = reader.request(id).orElse(row);
      if (again.equals(row) && holds.equals(holdRows(reader, id, stored, items, now))) {
        return found;
      }
      row = again;
    }
    throw new NotAppliedException("The request keeps changing. Read again", null);
  }

  private static Set<HoldRow> holdRows(
      StoreReader reader, RequestId id, Request request, Predicate<CounterId> items, long now) {
    Map<CounterId, HoldRow> held = new TreeMap<>();
    request.holdRows(id).stream()
        .filter(row -> row.counter().isStock() && items.test(row.counter()))
        .forEach(row -> held.put(row.counter(), row));
    return held.isEmpty() || request.isDue(now)
        ? Set.of()
        : Set.copyOf(reader.holdRowsLike(List.copyOf(held.values())));
  }

  private static SortedMap<CounterId, List<Piece>> pieces(
      StoreReader reader, Request request, Predicate<CounterId> items, long now) {
    if (Trait.DELIVERS.appliesTo(request.operation())) {
      return new TreeMap<>();
    }
    Map<CounterId, Charge> held = Charge.byCounter(request.held(now));
    Map<CounterId, Charge> sold = Charge.byCounter(request.sold());
    Function<StockAccount, List<Piece>> question =
        item -> {
          Charge none = new Charge(item.id(), ZERO);
          List<Piece> pieces = item.inventory().piecesOf(held.getOrDefault(item.id(), none), true);
          pieces.addAll(item.inventory().piecesOf(sold.getOrDefault(item.id(), none), false));
          return pieces;
        };

    SortedMap<CounterId, List<Piece>> pieces = new TreeMap<>();
    List<CounterId> toRead = new ArrayList<>();
    for (Charge claim : Charge.nonZero(Charge.plus(request.standing(now), request.captured()))) {
      CounterId item = claim.counter();
      if (!item.isStock() || !items.test(item)) {
        continue;
      }
      // The key of a lot without a name tells all of it.
      if (claim.parts().stream().anyMatch(part -> part.lapsesAt() >= LotInfo.OWED)) {
        toRead.add(item);
      } else {
        pieces.put(
            item,
            question.apply(
                (StockAccount)
                    Account.asRead(
                        new CounterRow.WithHolds(CounterRow.empty(item, now), List.of()), now)));
      }
    }
    pieces.putAll(ConsistentRead.ask(reader, toRead, now, question));
    return pieces;
  }
}
