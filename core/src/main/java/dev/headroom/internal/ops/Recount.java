package dev.headroom.internal.ops;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Counter;
import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.StockLevel;
import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.Count;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Figures;
import dev.headroom.internal.model.LevelMark;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.CounterRejection;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.Posting;
import dev.headroom.internal.plan.StockAccount;
import dev.headroom.internal.recount.Counting;
import dev.headroom.internal.recount.Item;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Corrects stock by the difference between each count and the level of its moment. */
public record Recount(String requestId, List<StockLevel.Count> counts) implements NewRequest {
  @Override
  public Operation operation() {
    return Operation.RECOUNT;
  }

  @Override
  public Command check(Arguments in) {
    Set<Counter> listed = new HashSet<>();
    Set<Counter> negative = new HashSet<>();
    List<Line> lines = new ArrayList<>();
    for (StockLevel.Count count : Arguments.bounded("counts", counts, 1)) {
      StockLevel level = requireNonNull(count, "counts must not contain null").level();
      if (!listed.add(level.counter())) {
        throw new IllegalArgumentException(
            "counts must list each item once, not " + level.counter());
      }
      if (count.onHand().signum() < 0) {
        negative.add(level.counter());
      }
      lines.add(level.counter().line(count.onHand().abs()));
    }
    for (Counter counter : listed) {
      if (counter.lotName().isPresent() && listed.contains(counter.item())) {
        throw new IllegalArgumentException("counts must not list both an item and its " + counter);
      }
    }
    List<CallLine> items =
        in.stockLines("recount", lines).stream()
            .map(item -> negative.contains(item.counter()) ? item.of(item.amount().negate()) : item)
            .toList();
    for (StockLevel.Count count : counts) {
      StockLevel level = count.level();
      if (!level.mark().isEmpty()) {
        var unused = StockFormat.mark(level.mark());
      } else if (level.counter().lotName().isPresent()) {
        throw new IllegalArgumentException(
            "A lot gets its first stock by restock, and is counted from its level: "
                + level.counter());
      }
    }
    return in.request(new Recount(requestId, List.copyOf(counts)), requestId, items);
  }

  @Override
  public boolean mayReadHistory(@Nullable Request target) {
    return counts.stream()
        .anyMatch(count -> !count.level().mark().isEmpty() && differenceOf(count).signum() != 0);
  }

  private static BigDecimal differenceOf(StockLevel.Count count) {
    return count.onHand().subtract(count.level().onHand());
  }

  @Override
  public Posting apply(Command command, Books books) {
    Map<Counter, List<StockLevel.Count>> byItem =
        counts.stream().collect(Collectors.groupingBy(count -> count.level().counter().item()));
    List<CounterRejection> rejections = new ArrayList<>(0);
    List<Supplier<Verdict.Effect>> bookings = new ArrayList<>();
    for (CallLine line : command.items()) {
      List<StockLevel.Count> own = requireNonNull(byItem.get(line.counter()));
      StockAccount account = books.stock(line.id());
      Item item = books.withItsPast(line.id());
      Counting counting =
          new Counting(item, own.stream().map(count -> toCount(count, item.now())).toList());
      rejection(own, account, counting).ifPresent(rejections::add);
      bookings.add(() -> book(command, account, counting, own.get(0).level()));
    }
    return Posting.of(
        rejections.isEmpty()
            ? books.applied(bookings.stream().map(Supplier::get).toList())
            : books.reject(command, rejections));
  }

  private static Count toCount(StockLevel.Count count, LevelMark now) {
    StockLevel level = count.level();
    return new Count(
        level.counter().lotName().map(LotInfo::keyOf).orElse(Count.WHOLE_ITEM),
        level.mark().isEmpty() ? now : StockFormat.mark(level.mark()),
        count.onHand(),
        level.held(),
        differenceOf(count));
  }

  private static Optional<CounterRejection> rejection(
      List<StockLevel.Count> counts, StockAccount item, Counting counting) {
    List<String> lots =
        counts.stream().flatMap(count -> count.level().counter().lotName().stream()).toList();
    List<String> unknown = lots.stream().filter(lot -> !item.knows(lot)).toList();
    if (!unknown.isEmpty()) {
      return Optional.of(item.rejection(Reason.UNKNOWN_LOT, unknown.get(0), ZERO, ZERO));
    }
    // A level without a mark stands for an item that has never had stock.
    boolean isImport = counts.get(0).level().mark().isEmpty();
    if (isImport
        ? item.figures().revision() > 0
        : !counts.stream()
            .allMatch(count -> StockFormat.isMarkOf(count.level().mark(), item.id()))) {
      return Optional.of(item.rejection(Reason.STALE_LEVEL, null, ZERO, ZERO));
    }
    return (isImport ? counting.bookAsTheyAre() : counting.decide())
        .map(
            no ->
                item.rejection(
                    no.reason(),
                    lots.stream()
                        .filter(lot -> LotInfo.keyOf(lot) == no.count().lot())
                        .findAny()
                        .orElse(null),
                    ZERO,
                    ZERO));
  }

  private static Verdict.Effect book(
      Command command, StockAccount item, Counting counting, StockLevel level) {
    // An import saves itself the row, and so makes all older levels stale.
    if (!level.mark().isEmpty()) {
      counting.remember();
    }
    Figures from = new Figures(level.balance().limit(), level.balance().used());
    boolean hasMovedOn =
        level.counter().lotName().isEmpty()
            && level.asOf().isEmpty()
            && !from.equals(new Figures(item.figures().limit(), item.figures().used()));
    Entry entry =
        command.entry(ZERO, counting.change()).with(counting.detail(hasMovedOn ? from : null));
    return item.recount(entry, counting.book());
  }
}
