package dev.headroom.model;

import static java.util.stream.Collectors.joining;

import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.StockLevel;
import dev.headroom.Write;
import dev.headroom.Writes;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A write as a value, so that it can be repeated, printed and given to the model.
 *
 * @param operation which write
 * @param id its own id; null for a step such as a confirm
 * @param target the earlier request that it names, or null
 * @param lines its lines; for {@code setLimit} the new limit, for {@code clearLimit} its counter
 *     with 0, for a recount what was counted
 * @param ttl for {@code reserve} and {@code extend}
 * @param levels for a recount, the level that each line is based on
 * @param write the call itself, if the other components cannot spell it; else null
 */
public record Call(
    Operation operation,
    String id,
    String target,
    List<Line> lines,
    Duration ttl,
    List<StockLevel> levels,
    Write write) {

  public Call(
      Operation operation,
      String id,
      String target,
      List<Line> lines,
      Duration ttl,
      List<StockLevel> levels) {
    this(operation, id, target, lines, ttl, levels, null);
  }

  /** Returns the id under which the history shows it. */
  public String name() {
    return id != null ? id : target;
  }

  public <R> R on(Writes<R> writes) {
    if (write != null) {
      return writes.submit(write);
    }
    return switch (operation) {
      case DEDUCT -> writes.deduct(id, lines);
      case RESTOCK -> writes.restock(id, lines);
      case SET_LIMIT -> writes.setLimit(id, lines.get(0).counter(), lines.get(0).amount());
      case CLEAR_LIMIT -> writes.clearLimit(id, lines.get(0).counter());
      case RECOUNT -> writes.recount(id, counts());
      case RESERVE -> writes.reserve(id, ttl, lines);
      case ADJUST -> writes.adjust(id, target, lines);
      case EXTEND -> writes.extend(target, ttl);
      case CONFIRM -> lines.isEmpty() ? writes.confirm(target) : writes.confirm(target, lines);
      case CONFIRM_OR_RETAKE -> writes.confirmOrRetake(target);
      case SETTLE -> writes.settle(target, lines);
      case RELEASE -> writes.release(target);
      case REFUND -> writes.refund(id, target, lines);
      case CANCEL -> writes.cancel(target);
      default -> throw new IllegalStateException("Only Headroom expires holds");
    };
  }

  List<StockLevel.Count> counts() {
    return IntStream.range(0, lines.size())
        .mapToObj(i -> levels.get(i).counted(lines.get(i).amount()))
        .toList();
  }

  @Override
  public String toString() {
    if (write != null) {
      return write.toString();
    }
    return Stream.of(operation, id, target == null ? null : "of " + target, ttl)
            .filter(Objects::nonNull)
            .map(Object::toString)
            .collect(joining(" "))
        + lines.stream()
            .map(line -> ", " + line.amount() + " " + line.counter())
            .collect(joining());
  }
}
