package dev.headroom.internal.feed;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Operation;
import dev.headroom.internal.Texts;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.model.CounterRef;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Figures;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Pending;
import dev.headroom.internal.model.Period;
import dev.headroom.internal.model.Published;
import dev.headroom.internal.model.Trait;
import dev.headroom.internal.model.Verdict;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.StoreReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts transactions' entries, which are stored by counter, back together as changes. */
final class Assembly {
  private static final Logger log = LoggerFactory.getLogger(Assembly.class);

  private record Fragment(
      int place,
      String tenant,
      Entry entry,
      Verdict.@Nullable Effect effect,
      List<CounterRef> unmoved) {
    /**
     * A call may first bring a limit up to date, with a new amount or a refill. That is a change of
     * its own, which comes before the call's.
     */
    static final Comparator<Fragment> ORDER =
        Comparator.comparingInt(Fragment::place)
            .thenComparing(fragment -> !Trait.UPDATES_LIMIT.appliesTo(fragment.entry.operation()));

    boolean continues(Fragment last) {
      return place == last.place
          && tenant.equals(last.tenant)
          && entry.operation() == last.entry.operation()
          && entry.requestId().equals(last.entry.requestId())
          && Objects.equals(entry.note(), last.entry.note());
    }
  }

  private record Written(CounterId counter, Pending.Stamp by) {}

  private final Map<Written, List<LedgerRow.OfHistory>> pages = new HashMap<>();

  private Assembly() {}

  /**
   * Returns each tenant's changes, in the order of the transactions. A forgotten counter has no
   * pages, and so no changes.
   *
   * @param damaged is given the tenant of each counter whose changes cannot be read
   */
  static Map<String, List<Published>> of(
      StoreReader reader, List<Pending> transactions, Consumer<String> damaged) {
    Assembly assembly = new Assembly();
    Pages.read(
        reader,
        transactions.stream()
            .flatMap(each -> each.touches().stream())
            .map(touch -> Pages.ofVersions(touch.counter(), touch.version(), touch.version()))
            .toList(),
        page ->
            assembly
                .pages
                .computeIfAbsent(
                    new Written(page.counter(), Pending.Stamp.of(page)), key -> new ArrayList<>(1))
                .add(page));
    Map<String, List<Published>> changes = new LinkedHashMap<>();
    for (Pending pending : transactions) {
      List<Verdict.Effect> effects = new ArrayList<>(0);
      List<CounterRef> unmoved = new ArrayList<>(0);
      Fragment last = null;
      for (Fragment fragment : assembly.fragmentsOf(pending, damaged)) {
        if (last == null || !fragment.continues(last)) {
          List<Published> ofTenant =
              changes.computeIfAbsent(fragment.tenant, tenant -> new ArrayList<>());
          effects = new ArrayList<>(1);
          unmoved = new ArrayList<>(0);
          ofTenant.add(
              new Published(
                  ofTenant.size(),
                  pending.stamp().at(),
                  new Entry(fragment.entry.ofCall(0).cause(), ZERO, ZERO),
                  effects,
                  unmoved));
        }
        if (fragment.effect != null) {
          effects.add(fragment.effect);
        }
        unmoved.addAll(fragment.unmoved);
        last = fragment;
      }
    }
    return changes;
  }

  private List<Fragment> fragmentsOf(Pending pending, Consumer<String> damaged) {
    List<Fragment> fragments = new ArrayList<>(pending.size());
    for (Pending.Touch touch : pending.touches()) {
      try {
        addEntries(touch, pending.stamp(), fragments);
      } catch (RuntimeException e) {
        // Not only Damage: rows that can be parsed may still contradict each other.
        log.warn(
            "The feed lacks changes of {}, whose record is damaged: {}",
            Texts.oneLine(touch.counter().text()),
            Texts.oneLine(e.toString()));
        damaged.accept(touch.counter().tenant());
      }
    }
    pending
        .steps()
        .forEach(
            step ->
                fragments.add(
                    new Fragment(
                        step.place(), step.tenant(), step.entry(), null, step.counters())));
    fragments.sort(Fragment.ORDER);
    return fragments;
  }

  private void addEntries(Pending.Touch touch, Pending.Stamp stamp, List<Fragment> fragments) {
    CounterId counter = touch.counter();
    List<LedgerRow.OfHistory> rows =
        pages.getOrDefault(new Written(counter, stamp), new ArrayList<>(0));
    rows.sort(Comparator.comparingLong(LedgerRow.OfHistory::position));
    long resetsAt = Period.endOf(counter);
    int index = 0;
    Fragment last = null;
    for (LedgerRow.OfHistory row : rows) {
      Page page = PageFormat.decode(row);
      Figures after = page.opening();
      for (Entry entry : page.entries()) {
        after = entry.appliedTo(after);
        Verdict.Effect effect =
            new Verdict.Effect(
                    counter,
                    entry.detail() instanceof Entry.Named,
                    entry.usedChange(),
                    entry.limitChange(),
                    after.limit(),
                    after.used(),
                    resetsAt)
                .with(entry.trace());
        int place = touch.places().isEmpty() ? index : touch.places().get(index);
        // An expired hold has an entry for each of its lots. They share a place, and so form one
        // change.
        if (touch.places().isEmpty() && last != null && entry.operation() == Operation.EXPIRE) {
          place = last.place + (last.entry.operation() == Operation.EXPIRE ? 0 : 1);
        }
        last = new Fragment(place, counter.tenant(), entry, effect, List.of());
        fragments.add(last);
        index++;
      }
    }
  }
}
