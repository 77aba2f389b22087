package dev.headroom.internal.recount;

import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.model.Count;
import dev.headroom.internal.model.LevelMark;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.stock.Holder;
import dev.headroom.internal.stock.Inventory;
import dev.headroom.internal.stock.SideRows;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * An item as a command finds it.
 *
 * @param now its stored version and number of recounts, and the time of the plan
 * @param newPages what the batch has added to its history before this command
 * @param newHoldRows the rows of holds that the batch has closed or expired
 * @param requests those that the batch names
 */
public record Item(
    Inventory inventory,
    Holder.All holders,
    SideRows rows,
    LevelMark now,
    Supplier<List<Page>> newPages,
    Supplier<List<HoldRow>> newHoldRows,
    Function<RequestId, @Nullable Request> requests) {
  CounterId id() {
    return inventory.item();
  }

  /** Returns the side rows with these keys, or nothing if any is missing. */
  Optional<List<LedgerRow>> sideRows(LongStream numbers, LongFunction<LedgerKey> key) {
    // All are asked for, so that one read serves them.
    List<Optional<LedgerRow>> found = numbers.mapToObj(key).map(rows::get).toList();
    return found.contains(Optional.empty())
        ? Optional.empty()
        : Optional.of(found.stream().map(Optional::orElseThrow).toList());
  }

  /** Returns the counts of these recounts. An import and a repair leave none to be found. */
  Optional<List<Count>> counts(LongStream numbers) {
    return sideRows(numbers, number -> StockFormat.countKey(id(), number))
        .map(found -> found.stream().flatMap(row -> StockFormat.counts(row).stream()).toList());
  }
}
