package dev.headroom.jdbi.format;

import static dev.headroom.jdbi.format.SampleLedger.WRITTEN;
import static dev.headroom.jdbi.format.SecondLedger.COUNTERS;
import static dev.headroom.jdbi.format.SecondLedger.DAY;
import static dev.headroom.jdbi.format.SecondLedger.FAR;
import static dev.headroom.jdbi.format.SecondLedger.NEAR;
import static dev.headroom.jdbi.format.SecondLedger.ROLLING;
import static dev.headroom.jdbi.format.SecondLedger.STORIES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Change;
import dev.headroom.Claim;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Lot;
import dev.headroom.Operation;
import dev.headroom.RequestRecord;
import dev.headroom.contract.MutableClock;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What must hold of {@link SecondLedger} as 0.2.0 stored it, wherever that was. */
public abstract class SecondFormatChecks {
  private final MutableClock clock = new MutableClock(WRITTEN.plusSeconds(30));
  private JdbiHeadroom headroom;

  /** Returns a node that is about to start on such data. */
  protected abstract JdbiHeadroom.Builder onStoredData() throws Exception;

  @BeforeEach
  void open() throws Exception {
    headroom = onStoredData().clock(clock).sweeper(false).build();
  }

  @AfterEach
  void reconcile() {
    try (JdbiHeadroom closing = headroom) {
      assertThat(closing.maintenance().reconcile().drifts()).isEmpty();
    }
  }

  @Test
  void itReadsAsTheSameCallsDoWhenMadeToday() {
    String url = DatabaseKind.H2.newDatabase();
    SecondLedger.writeToday(JdbiHeadroom.builder(url).installSchema(), Jdbi.create(url));
    try (JdbiHeadroom today = JdbiHeadroom.builder(url).clock(clock).sweeper(false).build()) {
      assertThat(readings(headroom)).containsExactlyElementsOf(readings(today));
    }
    assertThat(headroom.changes("", 1_000))
        .map(Change::operation)
        .containsAll(
            EnumSet.range(Operation.DEDUCT, Operation.REPAIR).stream()
                .filter(op -> op != Operation.REFILL)
                .toList());
  }

  /** Format 2 recorded neither the lots of a movement nor which count was stale. */
  private static List<String> readings(Headroom view) {
    List<Object> all = Readings.of(view, STORIES, COUNTERS);
    all.add(view.lots(NEAR));
    all.add(view.level(NEAR, WRITTEN.plusSeconds(8)));
    view.changes("", 1_000).stream()
        .map(
            change ->
                List.of(
                    change.at(),
                    change.operation(),
                    change.requestId(),
                    change.movements(),
                    change.note()))
        .map(SecondFormatChecks::asRecordedThen)
        .sorted()
        .forEach(all::add);
    return all.stream().map(SecondFormatChecks::asRecordedThen).toList();
  }

  private static String asRecordedThen(Object reading) {
    return Readings.text(reading)
        .replaceAll("(paused=false]), lots=\\[.*?], owed=[-\\d]+", "$1")
        .replaceAll("(STALE_LEVEL), shortfalls=.*?, replayed", "$1, replayed")
        .replaceAll("(id=draw, .*?), lines=.*?, standing", "$1, standing");
  }

  @Test
  void everyIdIsReplayed() {
    for (SampleLedger.Story story : STORIES) {
      assertThat(headroom.request(story.id()).map(RequestRecord::state))
          .as(story.id())
          .contains(story.state());
      assertThat(story.calls().get(0).apply(headroom, story.id()).replayed())
          .as(story.id())
          .isTrue();
    }
  }

  @Test
  void oldBackordersAreCoveredAndReturnToTheirLots() {
    Counter item = SecondLedger.BEHIND;
    Counter batch = item.lot("B17");
    headroom.deduct("new-backorder", item.line(1)).orThrow();

    headroom.restock("new-lot", batch.line(2)).orThrow();

    assertThat(headroom.request("backordered").orElseThrow().claims())
        .singleElement()
        .returns(BigDecimal.ZERO, Claim::owed);
    assertThat(headroom.request("new-backorder").orElseThrow().claims())
        .singleElement()
        .returns(BigDecimal.ONE, Claim::owed);
    headroom.release("backordered").orThrow();
    headroom.cancel("behind").orThrow();
    assertThat(headroom.lots(item)).map(Lot::left).map(BigDecimal::intValue).containsExactly(3, 2);
  }

  @Test
  void holdsLotsAndWindowsRunTheirCourse() {
    headroom.confirm("open").orThrow();
    headroom.refund("new-refund", "captured", NEAR.line(1)).orThrow();
    headroom.cancel("draw").orThrow();
    assertThat(headroom.balance(ROLLING).used()).isEqualTo("18");
    assertThat(headroom.level(FAR).floor()).isEqualTo("-5");

    clock.advance(DAY.plusHours(1));

    assertThat(headroom.balance(ROLLING).used()).isZero();
    headroom.cancel("behind").orThrow();
    assertThat(headroom.level(SecondLedger.BEHIND).onHand()).isZero();
    assertThat(headroom.lots(NEAR))
        .containsExactly(new Lot(WRITTEN.plus(DAY.multipliedBy(2)), BigDecimal.valueOf(30)));
  }
}
