package dev.headroom.jdbi.format;

import static dev.headroom.jdbi.format.SampleLedger.WRITTEN;
import static dev.headroom.jdbi.format.SecondLedger.DAY;
import static dev.headroom.jdbi.format.ThirdLedger.B17;
import static dev.headroom.jdbi.format.ThirdLedger.BREAD;
import static dev.headroom.jdbi.format.ThirdLedger.BUCKET;
import static dev.headroom.jdbi.format.ThirdLedger.CHAIRS;
import static dev.headroom.jdbi.format.ThirdLedger.COUNTED;
import static dev.headroom.jdbi.format.ThirdLedger.COUNTERS;
import static dev.headroom.jdbi.format.ThirdLedger.EGGS;
import static dev.headroom.jdbi.format.ThirdLedger.FOLLOWER;
import static dev.headroom.jdbi.format.ThirdLedger.FORTNIGHT;
import static dev.headroom.jdbi.format.ThirdLedger.JAM;
import static dev.headroom.jdbi.format.ThirdLedger.MILK;
import static dev.headroom.jdbi.format.ThirdLedger.QUARTER;
import static dev.headroom.jdbi.format.ThirdLedger.ROLLOVER;
import static dev.headroom.jdbi.format.ThirdLedger.SALT;
import static dev.headroom.jdbi.format.ThirdLedger.STORIES;
import static dev.headroom.jdbi.format.ThirdLedger.SUSPECT;
import static dev.headroom.jdbi.format.ThirdLedger.TEA;
import static dev.headroom.jdbi.format.ThirdLedger.WRITER;
import static dev.headroom.jdbi.format.ThirdLedger.followUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Change;
import dev.headroom.Claim;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Reconciliation;
import dev.headroom.RequestRecord;
import dev.headroom.RequestState;
import dev.headroom.contract.MutableClock;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.format.SampleLedger.Story;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Data that 0.3.0 wrote. Every later version must pass this with the dump unchanged. */
@ParameterizedClass
@EnumSource(DatabaseKind.class)
class ThirdFormatTest {
  private static final Instant OPENED = WRITTEN.plusSeconds(60);
  private static List<String> readingsIfWrittenToday;

  private final MutableClock clock = new MutableClock(OPENED);
  private OldDatabase database;
  private JdbiHeadroom headroom;

  @Parameter private DatabaseKind kind;

  @BeforeAll
  static void makeTheSameCallsToday() throws Exception {
    String url = DatabaseKind.H2.newDatabase();
    ThirdLedger.write(url);
    try (JdbiHeadroom today = open(url, new MutableClock(OPENED))) {
      readingsIfWrittenToday = readings(today);
    }
  }

  @BeforeEach
  void openTheDump() {
    database = new OldDatabase(kind, kind.newDatabase()).fillInFormat3();
    headroom = open(database.url(), clock);
  }

  private static JdbiHeadroom open(String url, MutableClock clock) {
    return JdbiHeadroom.builder(url).installSchema().clock(clock).sweeper(false).build();
  }

  @AfterEach
  void reconcile() {
    try (JdbiHeadroom closing = headroom) {
      assertThat(closing.maintenance().reconcile()).matches(Reconciliation::isClean);
    }
  }

  @Test
  void everythingReadsAsIfWrittenTodayAndEveryIdIsReplayed() {
    assertThat(database.column("SELECT DISTINCT kind FROM headroom_ledger"))
        .containsExactlyInAnyOrder("R", "H", "M", "J", "S", "T", "P", "F", "C", "A");
    assertThat(database.column("SELECT position FROM headroom_ledger WHERE kind = 'S'"))
        .as("counts, debts, changes and stand-ins")
        .contains("0", "1", "2", "3");
    assertThat(readings(headroom)).containsExactlyElementsOf(readingsIfWrittenToday);
    assertThat(headroom.changes("", 1_000))
        .map(Change::operation)
        .containsAll(EnumSet.range(Operation.DEDUCT, Operation.RESUME));

    for (Story story : STORIES) {
      RequestRecord record = headroom.request(story.id()).orElseThrow();
      assertThat(record.state()).as(story.id()).isEqualTo(story.state());
      assertThat(record.outcome() instanceof Outcome.Rejected no ? no.reason() : null)
          .as(story.id())
          .isEqualTo(story.reason());
      assertThat(story.calls().get(0).apply(headroom, story.id()).replayed())
          .as(story.id())
          .isTrue();
    }
    assertReplayed(Reason.EXPIRED, headroom.with(WRITER, "").confirmOrRetake("paid-too-late"));
    assertReplayed(Reason.UNKNOWN_REQUEST, headroom.with(WRITER, "").confirm("never-reserved"));
  }

  private static List<String> readings(Headroom view) {
    List<Object> all = new ArrayList<>(Readings.of(view, STORIES, COUNTERS));
    COUNTERS.stream().filter(Counter::isStock).forEach(item -> all.add(view.lots(item)));
    for (Counter lot : List.of(B17, SUSPECT, MILK.lot("B16"), BREAD.lot("monday"))) {
      all.add(view.level(lot));
      all.add(view.claims(lot, "", 100));
    }
    all.add(view.request("outdated"));
    all.add(view.level(COUNTED, view.request("at-the-count").orElseThrow().recordedAt()));
    view.changes("", 1_000).stream()
        .map(change -> change.toString().replace(change.cursor(), ""))
        .sorted()
        .forEach(all::add);
    return all.stream().map(Readings::text).toList();
  }

  /** One test, since installing the schema takes longer than all of these. */
  @Test
  void whatWasOpenRunsItsCourse() throws Exception {
    followersContinueAfterTheirCursors();
    debtsAreCoveredInTheirOrder();
    pausesEnd();
    aCountFromBeforeTheLastIsStale();
    timePasses();
  }

  private void followersContinueAfterTheirCursors() throws Exception {
    assertThat(followUntil("not-followed", handler -> headroom.follow(FOLLOWER, "", handler)))
        .containsExactly("not-followed");
    assertThat(
            followUntil(
                "not-followed", handler -> headroom.maintenance().follow(FOLLOWER, "", handler)))
        .containsExactly("not-followed");
  }

  private void debtsAreCoveredInTheirOrder() {
    headroom.restock("new-bread", BREAD.line(3)).orThrow();
    assertThat(List.of("covered", "half-covered", "held-debt", "drawn-charge"))
        .map(this::owedTo)
        .containsExactly(0, 0, 1, 4);

    assertThat(owedTo("robbed")).isOne();
    headroom.release("spared").orThrow();
    assertThat(owedTo("robbed")).isZero();
    assertAvailable(EGGS, "1");

    headroom.restock("new-salt", SALT.line(5)).orThrow();
    assertAvailable(SALT, "3");
  }

  private void pausesEnd() {
    assertAvailable(TEA, "0");
    assertAvailable(MILK, "9");
    headroom.resume("new-tea", TEA).orThrow();
    headroom.resume("new-milk", SUSPECT).orThrow();
    assertAvailable(TEA, "5");
    assertAvailable(MILK, "13");
  }

  private void aCountFromBeforeTheLastIsStale() {
    Instant then = headroom.request("before-the-count").orElseThrow().recordedAt();
    assertThat(headroom.recount("new-count", headroom.level(COUNTED, then).counted(1)))
        .isInstanceOfSatisfying(
            Outcome.Rejected.class, no -> assertThat(no.reason()).isEqualTo(Reason.STALE_LEVEL));
    assertThat(headroom.level(COUNTED).onHand()).isEqualTo("18");
  }

  private void timePasses() {
    headroom.confirm("drawn-hold").orThrow();
    clock.advance(DAY.plusHours(1));
    assertAvailable(B17, "6");
    assertAvailable(BUCKET, "25");
    headroom.cancel("jam-sold").orThrow();
    assertThat(headroom.balance(JAM).available()).as("with the sale's stand-ins").isEqualTo("3");
    assertAvailable(FORTNIGHT, "3");
    assertThat(headroom.level(CHAIRS).held()).as("allocations").isEqualTo("6");
    headroom.capture("new-parcel", "half-shipped", CHAIRS.line(1)).orThrow();
    assertThat(headroom.request("half-shipped").map(RequestRecord::state))
        .contains(RequestState.CONFIRMED);

    clock.advance(Duration.ofDays(30));
    assertAvailable(B17, "0");
    assertAvailable(ROLLOVER, "70");
    assertAvailable(QUARTER, "9");
    assertThat(headroom.maintenance().sweep()).isPositive();
  }

  private int owedTo(String id) {
    return headroom.request(id).orElseThrow().claims().stream()
        .map(Claim::owed)
        .mapToInt(BigDecimal::intValueExact)
        .sum();
  }

  private void assertAvailable(Counter counter, String amount) {
    assertThat(headroom.balance(counter).available()).as("%s", counter).isEqualTo(amount);
  }

  private static void assertReplayed(Reason reason, Outcome outcome) {
    assertThat(outcome).isEqualTo(new Outcome.Rejected(reason, List.of(), true));
  }
}
