package dev.headroom.internal.stock;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Debt;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.spi.LedgerKey;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A late count or a cancelled delivery can show that a sale cannot have had the lots on its record.
 * Neither can lock the sale, and a recall needs the record. So a side row keeps the difference: the
 * units that the sale does not have after all, and the units and debts that stand in for them.
 */
public final class StandIns {
  private final Inventory inventory;
  private boolean exist;

  StandIns(Inventory inventory, boolean exist) {
    this.inventory = inventory;
    this.exist = exist;
  }

  boolean exist() {
    return exist;
  }

  /** Without lots and debts, undated units stand in for undated ones, and can be ignored. */
  boolean matter() {
    return exist && !inventory.isPlain();
  }

  /** The row lists sales in the shape of debts, with the signed parts as their covers. */
  private Stream<Debt> row(String sale) {
    LedgerKey key = StockFormat.standInsKey(inventory.item, sale);
    return exist
        ? inventory.rows.get(key).map(StockFormat::debts).stream().flatMap(List::stream)
        : Stream.empty();
  }

  List<Part> of(String sale) {
    return inventory.debts.asNumberedNow(
        row(sale)
            .filter(each -> each.request().equals(sale))
            .flatMap(each -> each.covers().stream())
            .toList());
  }

  private void add(String sale, List<Piece> signed) {
    List<Part> parts = of(sale);
    for (Piece piece : signed) {
      long key = piece.debt() == Piece.DIRECT ? piece.key() : LotInfo.OWED + piece.debt();
      parts = Part.plus(parts, List.of(new Part(key, piece.amount())));
    }
    Stream<Debt> others = row(sale).filter(each -> !each.request().equals(sale));
    List<Debt> row =
        Stream.concat(others, Stream.of(new Debt(0, false, sale, ZERO, parts))).toList();
    inventory.rows.put(StockFormat.standInsKey(inventory.item, sale), StockFormat.encodeDebts(row));
    exist = true;
  }

  /** Returns what a sale has in place of the pieces on its record, in the order of giving back. */
  List<Piece> inPlaceOf(String sale, List<Piece> recorded) {
    List<Part> parts = of(sale);
    List<Piece> has = new ArrayList<>(Piece.merged(recorded));
    List<Part> more = parts.stream().filter(part -> part.amount().signum() > 0).toList();
    has.addAll(Piece.owed(recorded));
    has.addAll(inventory.piecesOf(new Charge(inventory.item, Part.sum(more)).with(more, 0), false));
    for (Part part : parts) {
      Piece.move(
          has, piece -> piece.key() == part.lapsesAt(), part.amount().negate(), new ArrayList<>());
    }
    has.sort(Piece.ORDER.reversed());
    return has;
  }

  /** Returns the units that a sale with this record really has, by lot. */
  public List<Part> unitsOf(String sale, Charge record) {
    return Piece.merged(inPlaceOf(sale, inventory.piecesOf(record, false))).stream()
        .map(piece -> new Part(piece.key(), piece.amount()))
        .toList();
  }

  /**
   * Returns the pieces that really go back when a sale gives these up.
   *
   * @param stays what remains on its record
   * @param named how much of which lot the refund names
   */
  public List<Piece> giveUp(
      String sale, List<Piece> recorded, Charge stays, Map<String, BigDecimal> named) {
    if (!matter() || recorded.isEmpty() || of(sale).isEmpty()) {
      return recorded;
    }
    List<Piece> has =
        inPlaceOf(sale, inventory.piecesOf(stays.plus(Piece.claim(stays, recorded)), false));
    List<Piece> back = new ArrayList<>();
    Piece.pick(has, stays.of(Piece.sum(recorded)).naming(named), back);
    recorded.stream().filter(piece -> piece.lot() != null).forEach(inventory.debts::remove);
    add(
        sale,
        Stream.of(Piece.merged(recorded), Piece.owed(recorded), Piece.negated(back))
            .flatMap(List::stream)
            .toList());
    return back;
  }

  /**
   * Returns a sale's record once the pieces from {@link #giveUp} have gone back. Those may have
   * included more or less of a recorded debt than the record gave up. Each debt must again belong
   * to the record alone or to the stand-ins alone, or neither could tell what has covered its part.
   */
  public Charge separateFrom(String sale, Charge record, Charge gaveUp) {
    if (!exist || !(record.hasDebts() || gaveUp.hasDebts())) {
      return record;
    }
    List<Part> parts = inventory.debts.asNumberedNow(record.parts());
    List<Part> recorded = Part.plus(parts, gaveUp.parts());
    BigDecimal dropped = ZERO;
    for (Part share : of(sale)) {
      if (LotInfo.isDebt(share.lapsesAt()) && Part.at(recorded, share.lapsesAt()).signum() > 0) {
        Piece owing = new Piece(null, share.amount(), false, share.lapsesAt() - LotInfo.OWED);
        add(sale, List.of(owing.negated()));
        if (share.amount().signum() > 0) {
          add(sale, List.of(inventory.detach(sale, owing)));
        } else {
          parts = Part.plus(parts, List.of(share));
          dropped = dropped.subtract(share.amount());
        }
      }
    }
    return record.with(Part.plus(parts, Piece.asClaimed(handOver(sale, dropped))), 0);
  }

  /** Turns so much of a sale's stand-ins, units first, into pieces for its record. */
  private List<Piece> handOver(String sale, BigDecimal amount) {
    List<Piece> handed = new ArrayList<>();
    for (BigDecimal rest = amount; rest.signum() > 0; rest = amount.subtract(Piece.sum(handed))) {
      // Read anew, since detaching a piece can renumber the debts.
      List<Piece> standIns = inPlaceOf(sale, List.of());
      if (standIns.isEmpty()) {
        break;
      }
      Piece first = standIns.get(standIns.size() - 1);
      Piece some = first.of(first.amount().min(rest));
      add(sale, List.of(some.negated()));
      handed.add(inventory.detach(sale, some));
    }
    return handed;
  }

  /** Takes pieces from a sale, and gives it as many others. One that is owed opens a new debt. */
  public void exchange(String sale, List<Piece> taken, List<Piece> given) {
    List<Piece> signed = new ArrayList<>();
    List<Piece> standIns = inPlaceOf(sale, List.of());
    for (Piece piece : taken) {
      List<Piece> pieces = new ArrayList<>();
      BigDecimal recorded = Piece.move(standIns, piece::isLike, piece.amount(), pieces);
      pieces.add(new Piece(piece.lot(), recorded, false, Piece.DIRECT));
      pieces.removeIf(each -> each.amount().signum() == 0);
      pieces.forEach(each -> inventory.takeAway(sale, each));
      signed.addAll(Piece.negated(pieces));
    }
    for (Piece piece : given) {
      signed.add(inventory.give(sale, false, piece));
    }
    add(sale, signed);
  }
}
