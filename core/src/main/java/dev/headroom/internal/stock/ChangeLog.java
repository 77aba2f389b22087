package dev.headroom.internal.stock;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.model.Changes;
import dev.headroom.internal.model.Debt;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.spi.CounterId;
import java.util.ArrayList;
import java.util.List;

/** Writes an item's {@link Changes} to numbered side rows. */
final class ChangeLog {
  private static final int PER_ROW = 500;

  private final CounterId item;
  private final SideRows rows;
  private final List<Debt> claims = new ArrayList<>(0);
  private final List<LotInfo> lots = new ArrayList<>(0);
  private long written;

  ChangeLog(CounterId item, long written, SideRows rows) {
    this.item = item;
    this.written = written;
    this.rows = rows;
  }

  /** Notes that a request has gained a piece or, if its amount is negative, lost one. */
  void add(String request, Piece piece) {
    add(
        new Debt(piece.debt(), piece.held(), request, ZERO, List.of())
            .plus(piece.key(), piece.amount()));
  }

  void add(Debt change) {
    claims.add(change);
    if (claims.size() >= PER_ROW) {
      write();
    }
  }

  void add(LotInfo before) {
    lots.add(before);
  }

  void write() {
    if (!claims.isEmpty() || !lots.isEmpty()) {
      rows.put(
          StockFormat.changesKey(item, ++written), StockFormat.encode(new Changes(claims, lots)));
      claims.clear();
      lots.clear();
    }
  }

  long written() {
    return written;
  }
}
