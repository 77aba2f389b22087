package dev.headroom.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Digests of the lines that {@code forget} removed from a call. With them, a repeat of that call
 * can still be distinguished from another call under the same id. No digest depends on a key, since
 * a key could be guessed from it.
 *
 * @param digests for each counter, one of its kind, name and amount; sorted
 */
public record Erased(List<String> digests) {
  public static final Erased NONE = new Erased(List.of());

  private static final String ANYTHING = "*";

  /** Format 2 kept nothing of such lines, or of the call's terms. */
  public static final Erased UNKNOWN = new Erased(List.of(ANYTHING));

  /** Adds those of the lines whose counters are being erased. */
  Erased plus(List<Charge> lines, Predicate<CounterId> erased) {
    Stream<String> more =
        lines.stream()
            .filter(line -> erased.test(line.counter()))
            .collect(toMap(Charge::series, Charge::amount, BigDecimal::add))
            .entrySet()
            .stream()
            .map(sum -> digest(sum.getKey(), sum.getValue().stripTrailingZeros().toPlainString()));
    return new Erased(Stream.concat(digests.stream(), more).sorted().toList());
  }

  /** Returns whether the lines are those that were left, together with those that were erased. */
  public boolean match(List<Charge> left, List<Charge> lines) {
    Predicate<CounterId> gone = notAmong(left);
    return Charge.amounts(left).equals(Charge.amounts(Charge.without(lines, gone)))
        && lotsOf(left).equals(lotsOf(Charge.without(lines, gone)))
        && (isUnknown() || equals(NONE.plus(lines, gone)));
  }

  private static List<Map<String, BigDecimal>> lotsOf(List<Charge> lines) {
    return lines.stream().filter(line -> line.counter().isStock()).map(Charge::lots).toList();
  }

  boolean isUnknown() {
    return digests.contains(ANYTHING);
  }

  static Predicate<CounterId> notAmong(List<Charge> left) {
    Set<CounterId> known = left.stream().map(Charge::series).collect(toSet());
    return counter -> !known.contains(counter.series());
  }

  static String digest(CounterId counter, String detail) {
    String text = counter.fullKind() + "/" + counter.name() + "/" + detail;
    return Long.toHexString(UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getLeastSignificantBits());
  }
}
