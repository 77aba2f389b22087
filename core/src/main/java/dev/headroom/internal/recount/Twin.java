package dev.headroom.internal.recount;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Operation;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Count;
import dev.headroom.internal.model.Details;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.State;
import dev.headroom.internal.stock.Holder;
import dev.headroom.internal.stock.Inventory;
import dev.headroom.internal.stock.Piece;
import dev.headroom.internal.stock.Shelf;
import dev.headroom.internal.stock.SideRows;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A copy of an item as it was at the start of a timeline, with the claims on it. */
final class Twin implements Holder.All {
  final Inventory inventory;
  final Map<String, Charge> held = new HashMap<>();
  final Map<String, Charge> sold = new TreeMap<>();

  private final Timeline timeline;
  private final Shelf realShelf;

  /** The lots that have changed since, as they were. */
  private final Map<Long, LotInfo> oldLots = new HashMap<>();

  /** Whether the history explains the item's figures. */
  private boolean addsUp;

  /** Returns nothing if the history does not explain the item. */
  static Optional<Twin> of(Item item, Timeline timeline, List<Count> counts) {
    return Optional.of(new Twin(item, timeline, new PastClaims(item, timeline), counts))
        .filter(twin -> twin.addsUp);
  }

  private Twin(Item item, Timeline timeline, PastClaims claims, List<Count> counts) {
    this.timeline = timeline;
    realShelf = item.inventory().shelf();
    timeline.changes.forEach(row -> row.lots().forEach(lot -> oldLots.putIfAbsent(lot.key(), lot)));

    List<Part> free = realShelf.parts();
    for (Page page : timeline.pages) {
      free = Part.plus(free, Part.negated(page.parts()));
    }
    List<Part> claimed = claims.then.values().stream().flatMap(List::stream).toList();
    BigDecimal allFree =
        timeline
            .entries()
            .filter(entry -> entry.operation() != Operation.SET_FLOOR)
            .map(entry -> entry.usedChange().subtract(entry.limitChange()))
            .reduce(item.inventory().spare(), BigDecimal::add)
            .add(
                Part.sum(
                    claimed.stream().filter(part -> LotInfo.isDebt(part.lapsesAt())).toList()));
    SideRows none = new SideRows(SideRows.Read.NONE, 0);
    inventory = new Inventory(item.id(), detailsThen(free, claimed, counts), allFree, none);
    addsUp =
        inventory.owed().signum() == 0
            && Stream.concat(free.stream(), claimed.stream())
                .allMatch(part -> part.amount().signum() > 0)
            && !timeline.tellsTooLittle();
    if (addsUp) {
      restoreClaims(claims.then);
    }
  }

  private Details detailsThen(List<Part> free, List<Part> claimed, List<Count> counts) {
    Stream<Long> moved =
        timeline.events.stream()
            .flatMap(
                event ->
                    event instanceof Event.Movement movement
                        ? movement.units(ZERO).stream()
                        : Stream.empty())
            .map(Piece::key);
    Map<Long, LotInfo> lots = new HashMap<>();
    Stream.of(
            free.stream().map(Part::lapsesAt),
            claimed.stream().map(Part::lapsesAt),
            moved,
            counts.stream().map(Count::lot))
        .flatMap(keys -> keys)
        .filter(key -> !LotInfo.isDebt(key) && key != LotInfo.UNDATED && key != Count.WHOLE_ITEM)
        .forEach(key -> lots.computeIfAbsent(key, this::asItWas));
    lots.values().removeIf(lot -> lot.age() == 0);
    State start = timeline.start;
    return new Details(
        free,
        0,
        Map.of(),
        null,
        new State(false, start.latest(), start.lastAge(), start.undatedAge(), 0, 0, ZERO, 0, false),
        List.of(),
        new Details.OfStock(lots, List.of(), null),
        null);
  }

  private LotInfo asItWas(long key) {
    return oldLots.containsKey(key) ? oldLots.get(key) : realShelf.lot(key);
  }

  /** Debts get new numbers, in their old order. */
  private void restoreClaims(Map<PastClaims.Claimant, List<Part>> claims) {
    claims.entrySet().stream()
        .flatMap(claim -> claim.getValue().stream().map(part -> Map.entry(claim.getKey(), part)))
        .sorted(
            Comparator.<Map.Entry<PastClaims.Claimant, Part>>comparingLong(
                    each -> each.getValue().lapsesAt())
                .thenComparing(each -> each.getKey().held()))
        .forEach(
            each -> {
              String request = each.getKey().request();
              boolean isHeld = each.getKey().held();
              Part part = each.getValue();
              add(
                  request,
                  isHeld,
                  List.of(
                      LotInfo.isDebt(part.lapsesAt())
                          ? inventory.owe(request, isHeld, part.amount())
                          : new Piece(inventory.shelf().lot(part.lapsesAt()), part.amount())));
            });
  }

  /** Returns what a request has, in order. */
  List<Piece> piecesOf(String request, boolean isHeld) {
    Charge claim = (isHeld ? held : sold).get(request);
    return claim == null ? new ArrayList<>() : inventory.piecesOf(claim, isHeld);
  }

  void add(String request, boolean isHeld, List<Piece> pieces) {
    if (!pieces.isEmpty()) {
      (isHeld ? held : sold).merge(request, Piece.claim(line(ZERO), pieces), Charge::plus);
    }
  }

  void set(String request, boolean isHeld, List<Piece> pieces) {
    (isHeld ? held : sold)
        .compute(request, (id, had) -> pieces.isEmpty() ? null : Piece.claim(line(ZERO), pieces));
  }

  Charge line(BigDecimal amount) {
    return new Charge(inventory.item(), amount);
  }

  @Override
  public List<Holder> newestFirst() {
    return held.entrySet().stream()
        .map(hold -> new Holder(timeline.ageOf(hold.getKey()), hold.getValue()))
        .sorted(Holder.NEWEST_FIRST)
        .toList();
  }

  @Override
  public void amend(Holder holder, List<Part> parts) {
    held.put(holder.id(), holder.claim().with(parts, 0));
  }
}
