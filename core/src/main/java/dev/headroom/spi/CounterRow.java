package dev.headroom.spi;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.Amounts;
import dev.headroom.internal.Micros;
import java.math.BigDecimal;
import java.util.List;

/**
 * One counter in one window. Amounts need 30 digits before the point and 8 after it. Times are
 * epoch microseconds, with {@code Long.MAX_VALUE} for none.
 *
 * @param id its identity, and its window's zone
 * @param limit the rule's limit
 * @param used the rule's used
 * @param version how many transactions have added to its history or opened it; 0 until then
 * @param revision how many restocks, transfers and recounts have changed stock, or resets a limit
 * @param source where the limit came from
 * @param limitAt when a function last gave the limit
 * @param nextDue no hold or lot of it has an earlier deadline
 * @param startsAt the window's start
 * @param resetsAt the window's end
 * @param floor what has been taken off the limit as safety stock or, if negative, added for
 *     backorders
 * @param recounts how many recounts have changed it
 * @param details JSON in ASCII, which a store need not understand; empty for most counters
 */
public record CounterRow(
    CounterId id,
    BigDecimal limit,
    BigDecimal used,
    long version,
    long revision,
    Source source,
    long limitAt,
    long nextDue,
    long startsAt,
    long resetsAt,
    BigDecimal floor,
    long recounts,
    String details) {
  /** Where a limit came from. It is stored by name. */
  public enum Source {
    /** Stock: deliveries and corrections. */
    RECEIVED,
    /** The constant of a {@code Limit}. */
    CONSTANT,
    /** {@code withLimit}. */
    GIVEN,
    /** A limit function. */
    FUNCTION,
    /** {@code setLimit}. */
    OVERRIDE,
    /** An override has ended, and its amount stays until a call brings another. */
    CLEARED
  }

  /** Drops the amounts' trailing zeros, so that equal rows are {@code equals}. */
  public CounterRow {
    limit = Amounts.plain(limit);
    used = Amounts.plain(used);
    floor = Amounts.plain(floor);
  }

  /** Returns the row of a counter that has nothing. A window of it ends at the given time. */
  public static CounterRow empty(CounterId id, long now) {
    long edge = id.hasWindows() ? now : Micros.NEVER;
    return new CounterRow(
        id,
        ZERO,
        ZERO,
        0,
        0,
        id.isStock() ? Source.RECEIVED : Source.GIVEN,
        0,
        Micros.NEVER,
        edge,
        edge,
        ZERO,
        0,
        "");
  }

  /** Returns this row with another {@code used} and version. */
  public CounterRow with(BigDecimal used, long version) {
    return new CounterRow(
        id, limit, used, version, revision, source, limitAt, nextDue, startsAt, resetsAt, floor,
        recounts, details);
  }

  /** Returns this row with another {@code nextDue}. */
  public CounterRow dueAt(long nextDue) {
    return new CounterRow(
        id, limit, used, version, revision, source, limitAt, nextDue, startsAt, resetsAt, floor,
        recounts, details);
  }

  /** Returns this row with other details. */
  public CounterRow withDetails(String details) {
    return new CounterRow(
        id, limit, used, version, revision, source, limitAt, nextDue, startsAt, resetsAt, floor,
        recounts, details);
  }

  /** Returns whether it says no more than a missing row would, so that retention may delete it. */
  public boolean isBlank() {
    return version == 0;
  }

  /**
   * A counter's row and the sums of its holds, read at one moment.
   *
   * @param row the counter
   * @param holds the sums of those that were asked for
   */
  public record WithHolds(CounterRow row, List<HoldRow.Sum> holds) {}

  /**
   * The counters of one tenant between two ids.
   *
   * @param after the id before the first
   * @param before the id after the last
   */
  public record Range(CounterId after, CounterId before) {
    /** Returns the one range of all the tenant's counters after this one. */
    public static List<Range> allAfter(CounterId id) {
      return List.of(new Range(id, new CounterId(id.tenant(), "~", null)));
    }
  }
}
