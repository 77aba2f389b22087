package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.internal.Damage;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.Periods;
import dev.headroom.internal.model.ResolvedLimit;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The later windows of calendar limits, which say when a rejected request will fit. They may be
 * booked, paused or overridden already. Only planning tells which are needed. So a window that has
 * not been read counts as unused and is noted as wanted, and the plan is then made again.
 */
public final class LaterWindows {
  /**
   * What has been read so far. No verdict rests on it, so it is read without locks.
   *
   * @param rows by their ids
   * @param scanned the windows whose later ones are all among those
   */
  public record Read(Map<CounterId, CounterRow.WithHolds> rows, Set<CounterId> scanned) {
    public static final Read NONE = new Read(Map.of(), Set.of());
  }

  private final Read read;
  private final Map<CounterId, Account> ofThePlan;
  private final long now;
  private final Map<CounterId, Account> parsed = new HashMap<>(0);
  private final Set<CounterId> wanted = new HashSet<>(0);

  private @Nullable NavigableSet<CounterId> ids;

  /** The plan's own accounts are newer than what was read. */
  public LaterWindows(Read read, Map<CounterId, Account> ofThePlan, long now) {
    this.read = read;
    this.ofThePlan = ofThePlan;
    this.now = now;
  }

  /** Returns the windows whose later ones must be read. */
  public Set<CounterId> wanted() {
    return wanted;
  }

  public boolean isComplete() {
    return wanted.isEmpty();
  }

  /** Lets a line's account look ahead, unless the line cannot go to another window. */
  public void offer(CallLine line, ResolvedLimit resolved, List<CallLine> allLines) {
    if (line.canGoToALaterWindow()) {
      LimitAccount account = (LimitAccount) requireNonNull(ofThePlan.get(line.id()));
      account.lookAhead(new Outlook(line, resolved, account.nextLimit(resolved), allLines));
    }
  }

  /** The windows that one line would go to if its request were sent later. */
  final class Outlook {
    private final CallLine line;
    private final ResolvedLimit resolved;
    private final BigDecimal unusedLimit;
    private final List<CallLine> allLines;

    private Outlook(
        CallLine line, ResolvedLimit resolved, BigDecimal unusedLimit, List<CallLine> allLines) {
      this.line = line;
      this.resolved = resolved;
      this.unusedLimit = unusedLimit;
      this.allLines = allLines;
    }

    /** Returns the room in the window of that time, less what the request names there itself. */
    BigDecimal roomAt(long time) {
      CounterId id = idAt(time);
      if (!stored().contains(id)) {
        return unusedLimit;
      }
      BigDecimal room = Damage.ignoring(() -> roomIn(id)).orElse(ZERO);
      int named =
          Collections.binarySearch(
              allLines,
              new CallLine(line.counter(), id, ZERO, null),
              (a, b) -> a.id().compareTo(b.id()));
      return named < 0 ? room : room.subtract(allLines.get(named).amount());
    }

    private BigDecimal roomIn(CounterId id) {
      Account account =
          ofThePlan.containsKey(id)
              ? ofThePlan.get(id)
              : parsed.computeIfAbsent(
                  id, same -> Account.asRead(requireNonNull(read.rows.get(id)), now));
      if (account.figures().isBlank()) {
        return unusedLimit;
      }
      // A function's result is for the present window, and that row has its own.
      boolean isReplaced =
          resolved.source() != CounterRow.Source.FUNCTION
              && resolved.replaces(account.figures(), now);
      BigDecimal limit = isReplaced ? requireNonNull(resolved.amount()) : account.limit;
      return account.paused ? ZERO : limit.subtract(account.used);
    }

    /** Returns the next start or end of a window that has a row, or never. */
    long nextChange(long after) {
      CounterId present = idAt(after);
      CounterId next = stored().ceiling(present);
      if (next == null || !next.series().equals(present.series())) {
        return Micros.NEVER;
      }
      // A row of another billing day or zone starts no window of this calendar, and costs one step.
      Periods periods = Periods.of(requireNonNull(line.counter().definition().calendar()));
      long end = Micros.of(periods.periodOf(Micros.toInstant(after)).end());
      return next.equals(present)
          ? end
          : Math.max(
              end, Micros.of(periods.periodOf(periods.labelled(next.window()).start()).start()));
    }

    private NavigableSet<CounterId> stored() {
      if (!read.scanned.contains(line.id())) {
        wanted.add(line.id());
      }
      if (ids == null) {
        ids = new TreeSet<>(read.rows.keySet());
        ids.addAll(ofThePlan.keySet());
      }
      return ids;
    }

    private CounterId idAt(long time) {
      return new CallLine(line.counter(), line.id().series(), ZERO, null)
          .at(Micros.toInstant(time))
          .id();
    }
  }
}
