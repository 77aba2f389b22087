package dev.headroom.internal.stock;

import static java.math.BigDecimal.ZERO;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.Units;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.Trace;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * So much of one lot, free or in a claim; or so much that is owed.
 *
 * @param lot null for what is owed
 * @param amount how much
 * @param held whether an open hold has it
 * @param debt the number of the debt through which a request has it, or {@link #DIRECT}
 */
public record Piece(@Nullable LotInfo lot, BigDecimal amount, boolean held, long debt) {
  public static final long DIRECT = -1;

  /** The order of a claim. It is kept from the start, and given back from the end. */
  public static final Comparator<Piece> ORDER =
      Comparator.comparing(Piece::lot, Comparator.nullsLast(LotInfo.ORDER))
          .thenComparingLong(Piece::debt);

  public Piece(LotInfo lot, BigDecimal amount) {
    this(lot, amount, false, DIRECT);
  }

  public long key() {
    return lot == null ? LotInfo.OWED : lot.key();
  }

  public boolean isOf(String name) {
    return lot != null && name.equals(lot.name());
  }

  /** Returns whether both are of one lot, or both owed. */
  public boolean isLike(Piece other) {
    return key() == other.key();
  }

  public Piece negated() {
    return of(amount.negate());
  }

  public Piece of(BigDecimal other) {
    return new Piece(lot, other, held, debt);
  }

  public static BigDecimal sum(List<Piece> pieces) {
    return pieces.stream().map(Piece::amount).reduce(ZERO, BigDecimal::add);
  }

  public static List<Piece> negated(List<Piece> pieces) {
    return pieces.stream().map(Piece::negated).toList();
  }

  public static List<Piece> owed(List<Piece> pieces) {
    return pieces.stream().filter(piece -> piece.lot == null).toList();
  }

  /** Returns one piece for each lot of the signed pieces, in order, and none for what is owed. */
  public static List<Piece> merged(List<Piece> pieces) {
    Map<Long, Piece> sums = new HashMap<>();
    for (Piece piece : pieces) {
      if (piece.lot != null) {
        sums.merge(
            piece.key(),
            new Piece(piece.lot, piece.amount),
            (a, b) -> a.of(a.amount.add(b.amount)));
      }
    }
    return sums.values().stream().filter(sum -> sum.amount.signum() != 0).sorted(ORDER).toList();
  }

  /** Moves up to so much of the first pieces that pass the test, and returns what is missing. */
  @CanIgnoreReturnValue
  public static BigDecimal move(
      List<Piece> from, Predicate<Piece> which, BigDecimal amount, List<Piece> to) {
    BigDecimal rest = amount;
    for (int i = 0; i < from.size() && rest.signum() > 0; i++) {
      Piece piece = from.get(i);
      if (which.test(piece)) {
        BigDecimal some = piece.amount.min(rest);
        to.add(piece.of(some));
        from.set(i, piece.of(piece.amount.subtract(some)));
        rest = rest.subtract(some);
      }
    }
    from.removeIf(piece -> piece.amount.signum() == 0);
    return rest;
  }

  /** Moves a line's named lots and then the first other pieces. Returns what was not there. */
  public static Charge move(List<Piece> from, Charge line, List<Piece> to) {
    Map<String, BigDecimal> lots = new TreeMap<>(line.lots());
    lots.replaceAll((name, amount) -> move(from, piece -> piece.isOf(name), amount, to));
    BigDecimal others = move(from, any -> true, line.ofAnyLot(), to);
    return line.of(lots.values().stream().reduce(others, BigDecimal::add)).naming(lots);
  }

  /** Moves all of a line: other pieces make up for what is not there of a named lot. */
  public static void pick(List<Piece> from, Charge line, List<Piece> to) {
    move(from, any -> true, move(from, line, to).amount(), to);
  }

  /** Returns the claim that the pieces make up, on the same counter as another. */
  public static Charge claim(Charge like, List<Piece> pieces) {
    return like.of(sum(pieces)).with(asClaimed(pieces), 0);
  }

  /** Returns the sums by lot, with all that is owed as one, and without undated stock. */
  public static List<Part> byLot(List<Piece> pieces) {
    return parts(pieces, false);
  }

  /** Returns the parts of a claim as its request keeps them: a debt's lots stay with the debt. */
  public static List<Part> asClaimed(List<Piece> pieces) {
    return parts(pieces, true);
  }

  private static List<Part> parts(List<Piece> pieces, boolean byDebt) {
    Map<Long, BigDecimal> sums = new TreeMap<>();
    for (Piece piece : pieces) {
      long key = byDebt && piece.debt != DIRECT ? LotInfo.OWED + piece.debt : piece.key();
      sums.merge(key, piece.amount, BigDecimal::add);
    }
    sums.remove(LotInfo.UNDATED);
    return sums.isEmpty() ? List.of() : Part.listOf(sums);
  }

  /** Returns what a caller is told of signed pieces. */
  public static Trace trace(List<Piece> pieces) {
    Map<LotInfo, BigDecimal> sums = new TreeMap<>(LotInfo.ORDER);
    BigDecimal owed = ZERO;
    for (Piece piece : pieces) {
      if (piece.lot == null) {
        owed = owed.add(piece.amount);
      } else if (piece.key() != LotInfo.UNDATED) {
        sums.merge(piece.lot, piece.amount, BigDecimal::add);
      }
    }
    if (sums.isEmpty() && owed.signum() == 0) {
      return Trace.NONE;
    }
    List<Units> lots = new ArrayList<>(sums.size());
    sums.forEach((lot, amount) -> lots.add(lot.units(amount)));
    lots.removeIf(units -> units.amount().signum() == 0);
    return new Trace(lots, owed);
  }
}
