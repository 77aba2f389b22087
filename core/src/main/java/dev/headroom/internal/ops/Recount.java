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
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.CounterRejection;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.Posting;
import dev.headroom.internal.plan.StockAccount;
import dev.headroom.internal.stock.Counting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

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
      if (!level.mark().isEmpty()) {
        var unused = StockFormat.mark(level.mark());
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
    return in.request(new Recount(requestId, List.copyOf(counts)), requestId, items);
  }

  @Override
  public Posting apply(Command command, Books books) {
    Map<Counter, List<StockLevel.Count>> byItem =
        counts.stream().collect(Collectors.groupingBy(count -> count.level().counter().item()));
    List<CounterRejection> rejections = new ArrayList<>(0);
    List<Supplier<Verdict.Effect>> bookings = new ArrayList<>();
    for (CallLine line : command.items()) {
      List<StockLevel.Count> own = requireNonNull(byItem.get(line.counter()));
      StockAccount item = books.stock(line.id());
      Counting counting = item.counting(books.holds().of(line.id()), books.now());
      own.stream()
          .map(count -> accept(count, item, counting))
          .flatMap(Optional::stream)
          .toList()
          .stream()
          .findFirst()
          .ifPresent(rejections::add);
      bookings.add(
          () -> {
            // No count can be older than an item's first stock and still matter.
            if (item.figures().revision() > 0 || !own.get(0).level().mark().isEmpty()) {
              counting.remember();
            }
            return item.recount(command, counting, own.get(0));
          });
    }
    return Posting.of(
        rejections.isEmpty()
            ? books.applied(bookings.stream().map(Supplier::get).toList())
            : books.reject(command, rejections));
  }

  private static Optional<CounterRejection> accept(
      StockLevel.Count count, StockAccount item, Counting counting) {
    StockLevel level = count.level();
    String name = level.counter().lotName().orElse(null);
    LotInfo lot = name == null ? null : item.inventory().shelf().find(name);
    if (name != null && lot == null) {
      return Optional.of(item.rejection(Reason.UNKNOWN_LOT, name, ZERO, ZERO));
    }
    boolean isFresh =
        level.mark().isEmpty()
            ? lot == null
                && level.revision() == item.figures().revision()
                && counting.accept(null, counting.present(), level.onHand(), count.onHand())
            : counting.accept(lot, StockFormat.mark(level.mark()), level.onHand(), count.onHand());
    return isFresh
        ? Optional.empty()
        : Optional.of(item.rejection(Reason.STALE_LEVEL, name, ZERO, ZERO));
  }
}
