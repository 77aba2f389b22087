package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.HistoryEntry;
import dev.headroom.Line;
import dev.headroom.Stock;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Odd input is kept exactly, and invalid input changes nothing. */
abstract class InputContract extends Topic {
  InputContract(Way way) {
    super(way);
  }

  private static final List<String> ODD_TEXTS =
      List.of(
          "abc",
          "ABC",
          "abc ",
          "ábc",
          "a\u0301bc",
          "abc\0",
          "주문 注文 طلب",
          "🎟",
          "🎫",
          "'; DROP TABLE t; -- \"\\",
          "? :id <x> %_ {y} $1 /*\n",
          "k".repeat(255),
          "k".repeat(254) + "K",
          "가".repeat(85));

  @Test
  void idsNamesAndKeysAreComparedExactlyAndRoundTrip() {
    List<Line> lines = ODD_TEXTS.stream().map(text -> stockOf(text).line(1)).toList();
    applied(headroom.restock("delivery", lines));

    for (String text : ODD_TEXTS) {
      applied(headroom.reserve(text, TTL, stockOf(text).line(1)));
    }

    for (String text : ODD_TEXTS) {
      assertThat(headroom.request(text).orElseThrow().lines())
          .containsExactly(stockOf(text).line(1));
      assertThat(headroom.history(stockOf(text), 0, 10))
          .extracting(HistoryEntry::requestId)
          .containsExactly("delivery", text);
    }
    clock.advance(TTL);
    assertThat(headroom.maintenance().sweep()).isEqualTo(ODD_TEXTS.size());
  }

  @Test
  void keysThatDifferOnlyInCaseAccentOrPaddingAreDifferentCounters() {
    List<Counter> counters = ODD_TEXTS.stream().map(WAREHOUSE::counter).toList();
    applied(headroom.restock("delivery", counters.stream().map(c -> c.line(1)).toList()));

    applied(headroom.deduct("order", WAREHOUSE.counter("abc").line(1)));

    assertThat(List.copyOf(headroom.balances(counters).values()))
        .hasSameSizeAs(ODD_TEXTS)
        .startsWith(balance(1, 1))
        .containsOnlyOnce(balance(1, 1))
        .containsOnly(balance(1, 1), balance(1, 0));
  }

  @Test
  void invalidInputIsRefusedBeforeAnyTransaction() {
    BadInput.assertAllRefusedBy(headroom);

    assertThat(events.batches()).isEmpty();
    assertThat(headroom.request("id")).isEmpty();
  }

  private static Counter stockOf(String text) {
    return Stock.named(text).counter(text);
  }
}
