package dev.headroom.internal.engine;

import static java.math.BigDecimal.ZERO;

import dev.headroom.NotAppliedException;
import dev.headroom.internal.commit.SideReads;
import dev.headroom.internal.format.DetailsFormat;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.State;
import dev.headroom.internal.plan.Account;
import dev.headroom.internal.plan.StockAccount;
import dev.headroom.internal.stock.SideRows;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.StoreReader;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;

/**
 * Reads counters with the sums of their holds. Those are not enough for an item whose due holds are
 * of named lots, or meet backorders: what comes back first, and before its deadline, covers what is
 * owed. Such holds are given back here as a write would, with the rows that this takes.
 */
final class ConsistentRead {
  static final int MAX_TRIES = 10;

  private ConsistentRead() {}

  /** Returns the counters of one moment. Where sums are not enough, no holds are left due. */
  static List<CounterRow.WithHolds> read(
      StoreReader reader, List<CounterId> ids, long time, HoldRow.Which which) {
    return each(
        reader,
        ids,
        time,
        which,
        found ->
            needsRows(found)
                    || (isDue(found, any -> true)
                        && DetailsFormat.decode(found.row()).state().lastAge() > 0)
                ? ask(reader, found, needsRows(found), time, account -> settled(found, account))
                : Optional.of(found));
  }

  private static CounterRow.WithHolds settled(CounterRow.WithHolds found, StockAccount account) {
    CounterRow row = account.current();
    return new CounterRow.WithHolds(
        row.with(row.used(), found.row().version()),
        found.holds().stream()
            .map(sum -> new HoldRow.Sum(sum.lapsesAt(), ZERO, sum.open()))
            .toList());
  }

  /** Asks each of the items, as a write would find it, a question that may need its side rows. */
  static <T> Map<CounterId, T> ask(
      StoreReader reader, List<CounterId> items, long time, Function<StockAccount, T> question) {
    List<Map.Entry<CounterId, T>> answers =
        items.isEmpty()
            ? List.of()
            : each(
                reader,
                items,
                time,
                HoldRow.Which.DUE,
                found ->
                    ask(
                        reader,
                        found,
                        coversDebts(found),
                        time,
                        account -> Map.entry(account.id(), question.apply(account))));
    return answers.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Reads a counter again while the function finds that it has moved on. */
  private static <T> List<T> each(
      StoreReader reader,
      List<CounterId> ids,
      long time,
      HoldRow.Which which,
      Function<CounterRow.WithHolds, Optional<T>> read) {
    for (int i = 0; i < MAX_TRIES; i++) {
      List<CounterRow.WithHolds> found = reader.countersWithHolds(ids, time, which);
      List<T> all =
          found.stream()
              .map(read)
              .takeWhile(Optional::isPresent)
              .map(Optional::orElseThrow)
              .toList();
      if (all.size() == found.size()) {
        return all;
      }
    }
    throw new NotAppliedException(
        "Expired holds are being given back to backorders. Read again", null);
  }

  private static boolean isDue(CounterRow.WithHolds found, LongPredicate key) {
    return found.row().id().isStock()
        && found.holds().stream()
            .anyMatch(sum -> sum.due().signum() > 0 && key.test(sum.lapsesAt()));
  }

  private static boolean coversDebts(CounterRow.WithHolds found) {
    CounterRow row = found.row();
    return isDue(found, LotInfo::isDebt)
        || (isDue(found, any -> true)
            && (row.used().compareTo(row.limit().add(row.floor())) > 0
                || DetailsFormat.decode(row).state().owed().signum() > 0));
  }

  /** Without lots, the figures are the same whichever debt is covered. */
  private static boolean needsRows(CounterRow.WithHolds found) {
    if (!coversDebts(found)) {
      return false;
    }
    State state = DetailsFormat.decode(found.row()).state();
    return state.latest() > 0 || state.lastAge() > 0 || isDue(found, key -> key < LotInfo.OWED);
  }

  /** Returns nothing if it took the due rows, and a write has given some back meanwhile. */
  private static <T> Optional<T> ask(
      StoreReader reader,
      CounterRow.WithHolds found,
      boolean byRows,
      long time,
      Function<StockAccount, T> question) {
    CounterRow row = found.row();
    SideReads side = new SideReads();
    List<HoldRow> due =
        byRows ? side.readDueHolds(reader, row.id(), time) : Account.dueRows(found, time);
    while (true) {
      SideRows rows = new SideRows(side.soFar(), time);
      T answer = question.apply((StockAccount) Account.asRead(row, due, rows, time));
      if (rows.isComplete()) {
        boolean stoodStill =
            !byRows
                || (sumDue(HoldRow.Sum.of(due, time)).compareTo(sumDue(found.holds())) == 0
                    && reader.counters(List.of(row.id())).equals(List.of(row)));
        return stoodStill ? Optional.of(answer) : Optional.empty();
      }
      side.readRows(reader, rows.wanted());
    }
  }

  private static BigDecimal sumDue(List<HoldRow.Sum> sums) {
    return sums.stream().map(HoldRow.Sum::due).reduce(ZERO, BigDecimal::add);
  }
}
