package dev.headroom.internal.engine;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Balance;
import dev.headroom.StockLevel;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.LevelMark;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.plan.Account;
import dev.headroom.internal.plan.StockAccount;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One counter's figures at one moment. A {@link Rewind} moves them to an earlier one. */
final class CounterReading {
  final CallLine item;
  final CounterRow row;

  /** The key of the lot that is asked about, if any. */
  final @Nullable Long lot;

  BigDecimal limit;
  BigDecimal used;
  BigDecimal held;
  BigDecimal floor;
  BigDecimal withheld;
  boolean paused;
  long version;
  long recounts;

  // Of an item.
  List<Part> freeLots = List.of();
  List<Part> heldLots = List.of();
  boolean lotIsPaused;

  CounterReading(CallLine item, Account account, List<HoldRow.Sum> holds, long now) {
    this.item = item;
    String name = item.charge().lot();
    lot = name == null ? null : LotInfo.keyOf(name);
    row = account.figures();
    limit = row.limit();
    used = row.used();
    floor = row.floor();
    version = account.before().version();
    recounts = row.recounts();
    held = account.held(holds, now);
    withheld = account.withheld();
    paused = account.isPaused();
    if (account instanceof StockAccount stock) {
      freeLots = stock.inventory().shelf().parts();
      heldLots = stock.inventory().heldByLot(holds);
      lotIsPaused = lot != null && stock.inventory().shelf().lot(lot).paused();
    }
  }

  /** Of a lot, {@code used} is what is held, and the limit what is free or held. */
  Balance balance() {
    Balance whole = new Balance(limit, used, Micros.unlessNever(row.resetsAt()), withheld, paused);
    if (lot == null) {
      return whole;
    }
    BigDecimal free = Part.at(freeLots, lot).max(ZERO);
    BigDecimal heldOfLot = Part.at(heldLots, lot).max(ZERO);
    BigDecimal available = lotIsPaused ? ZERO : free.min(whole.available());
    return new Balance(
        free.add(heldOfLot), heldOfLot, Optional.empty(), free.subtract(available), lotIsPaused);
  }

  StockLevel level(long at, boolean isPresent) {
    Balance balance = balance();
    return new StockLevel(
        item.asNamed(),
        balance,
        lot == null ? held.max(ZERO) : balance.used(),
        lot == null ? floor : ZERO,
        isPresent ? Optional.empty() : Optional.of(Micros.toInstant(at)),
        item.counter().isStock()
            ? StockFormat.encode(new LevelMark(version, at, recounts), row.id())
            : "");
  }
}
