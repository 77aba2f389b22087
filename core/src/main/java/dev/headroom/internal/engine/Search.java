package dev.headroom.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.headroom.Counter;
import dev.headroom.FoundCounter;
import dev.headroom.Window;
import dev.headroom.internal.Cursors;
import dev.headroom.internal.Texts;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Definition;
import dev.headroom.internal.model.Periods;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds stored counters without their definitions. Ids sort by kind, name, key and window, so the
 * scan can skip each range of ids that cannot match.
 */
final class Search {
  private static final int ROWS = 64;

  /** The character after the slash, which ends each part of an id. */
  private static final String PAST = "0";

  private final Reads reads;
  private final String tenant;
  private final String name;
  private final String key;
  private final boolean isWholeKey;
  private final List<FoundCounter> found = new ArrayList<>();

  /** The scan has dealt with all ids up to and including this one. */
  private CounterId done;

  private Search(Reads reads, String name, String key, boolean isWholeKey, String after) {
    this.reads = reads;
    this.tenant = reads.in().tenant();
    this.name = name;
    this.key = key;
    this.isWholeKey = isWholeKey;
    this.done = new CounterId(tenant, after, null);
  }

  static List<FoundCounter> byPrefix(
      Reads reads, String name, String keyPrefix, String after, int max) {
    Cursors.checkMax(max);
    return new Search(
            reads,
            Texts.within("name", name, 0, Texts.MAX_BYTES),
            Texts.within("keyPrefix", keyPrefix, 0, Texts.MAX_BYTES),
            false,
            Texts.within("after", after, 0, 2_000))
        .run(max);
  }

  static List<Counter> byKey(Reads reads, String name, String key) {
    return new Search(reads, Texts.checked("name", name), Texts.checked("key", key), true, "")
        .run(Integer.MAX_VALUE).stream().map(FoundCounter::counter).toList();
  }

  private List<FoundCounter> run(int max) {
    while (found.size() < max) {
      List<CounterRow> rows = rowsAfter(done, ROWS);
      for (int i = 0; i < rows.size() && found.size() < max; i++) {
        if (rows.get(i).id().compareTo(done) > 0) {
          done = visit(rows.get(i));
        }
      }
      if (rows.isEmpty()
          || (rows.size() < ROWS && done.compareTo(rows.get(rows.size() - 1).id()) >= 0)) {
        break;
      }
    }
    return List.copyOf(found);
  }

  private List<CounterRow> rowsAfter(CounterId id, int max) {
    return reads.read(reader -> reader.scanCounters(CounterRow.Range.allAfter(id), max));
  }

  /**
   * Adds the row to the result if it matches, and returns the id after which the scan continues.
   */
  private CounterId visit(CounterRow row) {
    CounterId id = row.id();
    String kind = id.fullKind();
    String family = name.isEmpty() ? id.name() : name;
    String wanted = CounterId.seriesOf(tenant, kind, family, key).text();
    if (isWholeKey && !id.equals(CounterId.seriesOf(tenant, kind, id.name(), id.key()))) {
      // Ids of this kind have a window or an interval after the key.
      wanted += "/";
    }
    if (id.text().startsWith(wanted) && (!isWholeKey || id.key().equals(key))) {
      if (row.isBlank()) {
        return id;
      }
      CounterId last = id.hasWindows() ? at(id.series().text() + PAST) : id;
      found.add(
          new FoundCounter(
              last.text(), DefinedCounter.of(id.hasWindows() ? nearThePresent(id) : id)));
      return last;
    }
    if (id.compareTo(at(wanted)) < 0) {
      CounterId before = justBefore(wanted);
      return before.compareTo(id) > 0 ? before : id;
    }
    String ofFamily = CounterId.seriesOf(tenant, kind, family, "").text();
    return at((name.isEmpty() ? ofFamily.substring(0, ofFamily.length() - 1) : kind) + PAST);
  }

  /**
   * Returns a recent window of the key, whose zone or billing day may have changed since its first
   * one.
   */
  private CounterId nearThePresent(CounterId first) {
    Window calendar = requireNonNull(Definition.of(first).calendar());
    CounterId from =
        first.series().inWindow(Periods.of(calendar).labelBefore(reads.in().time()), null);
    return rowsAfter(from, 1).stream()
        .map(CounterRow::id)
        .filter(id -> id.series().equals(first.series()))
        .findAny()
        .orElse(first);
  }

  /** A scan starts after the id that it is given, and the wanted text may be an id itself. */
  private CounterId justBefore(String text) {
    int last = text.codePointBefore(text.length());
    int lower = last == Character.MAX_SURROGATE + 1 ? Character.MIN_SURROGATE - 1 : last - 1;
    return at(
        text.substring(0, text.length() - Character.charCount(last))
            + Character.toString(lower)
            + Character.toString(Character.MAX_CODE_POINT));
  }

  private CounterId at(String text) {
    return new CounterId(tenant, text, null);
  }
}
