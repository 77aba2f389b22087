package dev.headroom.jdbi.format;

import static dev.headroom.RequestState.APPLIED;
import static dev.headroom.RequestState.CANCELLED;
import static dev.headroom.RequestState.CONFIRMED;
import static dev.headroom.RequestState.EXPIRED;
import static dev.headroom.RequestState.HELD;
import static dev.headroom.RequestState.RELEASED;
import static dev.headroom.jdbi.format.SampleLedger.TTL;
import static dev.headroom.jdbi.format.SampleLedger.WRITTEN;
import static dev.headroom.jdbi.format.SampleLedger.applied;
import static dev.headroom.jdbi.format.SampleLedger.rejected;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Stock;
import dev.headroom.Window;
import dev.headroom.contract.MutableClock;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.format.SampleLedger.Call;
import dev.headroom.jdbi.format.SampleLedger.Story;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;

/** The requests in the dump of schema version 2. The dump is frozen, so these are too. */
public final class SecondLedger {
  static final Duration DAY = Duration.ofDays(1);
  private static final ZoneId SEOUL = ZoneId.of("Asia/Seoul");
  static final Counter NEAR = Stock.named("near").counter("a/b ␛");
  static final Counter FAR = Stock.named("far").counter("a/b ␛");
  static final Counter BEHIND = Stock.named("far").counter("behind");
  static final Counter ERASED = Stock.named("points").counter("erased");
  static final Counter ROLLING = Limit.named("card").per(Window.rolling(DAY)).of(50).counter("c1");
  static final Counter BILLED =
      Limit.named("calls")
          .per(Window.month(SEOUL).startingOn(31).startingAt(LocalTime.of(4, 0)))
          .of(50)
          .counter("c1");
  static final Counter LAST_MONTH = BILLED.at(WRITTEN.minus(DAY.multipliedBy(20)));
  static final List<Counter> COUNTERS =
      List.of(
          NEAR, FAR, BEHIND, ROLLING, BILLED, LAST_MONTH, SampleLedger.SHOES, SampleLedger.DAILY);

  private static final List<Line> THREE = List.of(NEAR.line(3), ROLLING.line(3), BILLED.line(3));

  /** All of the first dump's, and then each later write in each of its states. */
  static final List<Story> STORIES =
      Stream.concat(
              SampleLedger.STORIES.stream(),
              Stream.of(
                  applied("lot", APPLIED, lot(20, DAY)),
                  applied("later-lot", APPLIED, lot(30, DAY.multipliedBy(2))),
                  applied(
                      "lot-cancelled", CANCELLED, lot(1, DAY.multipliedBy(3)), Headroom::cancel),
                  applied("lot-expired", APPLIED, lot(20, Duration.ofSeconds(7))),
                  rejected("lot-too-late", Reason.EXPIRED, lot(1, DAY.negated())),
                  applied("floor", APPLIED, (h, id) -> h.setFloor(id, FAR, -5)),
                  applied("transfer", APPLIED, (h, id) -> h.transfer(id, NEAR.line(4), FAR)),
                  applied(
                      "transfer-cancelled",
                      CANCELLED,
                      (h, id) -> h.transfer(id, NEAR.line(1), FAR),
                      Headroom::cancel),
                  rejected(
                      "transfer-short",
                      Reason.INSUFFICIENT,
                      (h, id) -> h.transfer(id, NEAR.line(99), FAR)),
                  applied(
                      "draw",
                      APPLIED,
                      (h, id) -> h.deduct(id, Draw.of(10).from(FAR, NEAR).atLeast(1))),
                  rejected(
                      "draw-short",
                      Reason.INSUFFICIENT,
                      (h, id) -> h.deduct(id, Draw.of(99).from(FAR, NEAR).whole())),
                  applied(
                      "charge",
                      APPLIED,
                      (h, id) ->
                          h.charge(
                              id, List.of(LAST_MONTH.line(60), BILLED.line(6), ROLLING.line(6)))),
                  applied(
                      "charge-cancelled",
                      CANCELLED,
                      (h, id) -> h.charge(id, ROLLING.line(1)),
                      Headroom::cancel),
                  applied("open", HELD, SecondLedger::hold),
                  applied("captured", HELD, SecondLedger::hold),
                  applied("capture", APPLIED, capture("captured", 1)),
                  rejected("capture-too-much", Reason.EXCEEDS_ORIGINAL, capture("captured", 9)),
                  applied("increase", APPLIED, (h, id) -> h.increase(id, "open", ROLLING.line(2))),
                  rejected(
                      "increase-short",
                      Reason.INSUFFICIENT,
                      (h, id) -> h.increase(id, "open", ROLLING.line(99))),
                  applied("reset", APPLIED, (h, id) -> h.reset(id, BILLED)),
                  applied(
                      "refund-wiped", APPLIED, (h, id) -> h.refund(id, "charge", BILLED.line(1))),
                  applied(
                      "kept",
                      CONFIRMED,
                      SecondLedger::hold,
                      (h, id) -> capture(id, 2).apply(h, "capture-of-" + id),
                      Headroom::confirm),
                  applied(
                      "let-go",
                      RELEASED,
                      SecondLedger::hold,
                      (h, id) -> capture(id, 1).apply(h, "capture-of-" + id),
                      Headroom::release),
                  applied("ran-out", EXPIRED, SecondLedger::shortHold),
                  applied("override", APPLIED, (h, id) -> h.setLimit(id, ROLLING, 70)),
                  applied("clear", APPLIED, (h, id) -> h.clearLimit(id, ROLLING)),
                  applied("behind", APPLIED, (h, id) -> h.charge(id, BEHIND.line(2))),
                  applied(
                      "caught-up",
                      APPLIED,
                      (h, id) -> h.restock(id, BEHIND.line(2), WRITTEN.plus(DAY))),
                  applied("backorders", APPLIED, (h, id) -> h.setFloor(id, BEHIND, -5)),
                  applied("backordered", HELD, (h, id) -> h.reserve(id, TTL, BEHIND.line(4))),
                  applied(
                      "half-filled",
                      APPLIED,
                      (h, id) -> h.restock(id, BEHIND.line(2), WRITTEN.plus(DAY))),
                  applied(
                      "forgotten",
                      APPLIED,
                      (h, id) -> h.note("gone").restock(id, List.of(FAR.line(1), ERASED.line(1))))))
          .toList();

  /** A draw of today would not backorder where that one did, so plain lines take its place. */
  static final List<Story> STORIES_TODAY =
      STORIES.stream()
          .map(
              story ->
                  story.id().equals("draw")
                      ? applied(
                          "draw",
                          APPLIED,
                          (h, id) -> h.deduct(id, List.of(FAR.line(9), NEAR.line(1))))
                      : story)
          .toList();

  private SecondLedger() {}

  /** Does what the dump came from, on a node of its own. The database must have no counters. */
  public static void write(JdbiHeadroom.Builder node, Jdbi database) {
    write(node, database, STORIES);
  }

  /** As {@link #write}, by today's library. */
  static void writeToday(JdbiHeadroom.Builder node, Jdbi database) {
    write(node, database, STORIES_TODAY);
  }

  private static void write(JdbiHeadroom.Builder node, Jdbi database, List<Story> stories) {
    MutableClock clock = new MutableClock(WRITTEN);
    try (JdbiHeadroom headroom =
        node.clock(clock).sweeper(false).retention(DAY.multipliedBy(5)).build()) {
      write(headroom, clock, database, stories);
    }
  }

  /** Leaves history that retention folded, and a feed that is read in part. */
  private static void write(
      JdbiHeadroom headroom, MutableClock clock, Jdbi database, List<Story> stories) {
    clock.set(WRITTEN.minus(DAY.multipliedBy(9)));
    headroom.restock("purged", NEAR.line(5), WRITTEN.plus(DAY)).orThrow();
    headroom.deduct("rolled-off", ROLLING.line(1)).orThrow();
    assertThat(headroom.changes("", 10)).hasSize(2);
    clock.set(WRITTEN);
    headroom.maintenance().purge();
    play(stories, headroom, clock);
    headroom.forget(ERASED);
    assertThat(headroom.changes("", 10_000)).isNotEmpty();
    headroom.consume(ROLLING.line(1)).orThrow();
    headroom.tenant(SampleLedger.TENANT).restock("theirs", FAR.line(1)).orThrow();
    headroom.inTransaction((connection, joined) -> joined.deduct("joined", NEAR.line(1)).orThrow());
    database.useHandle(
        h ->
            h.execute(
                "UPDATE headroom_counter SET used_amount = used_amount + 1 WHERE counter_name = 'near'"));
    headroom.maintenance().planRepairs().get(0).apply("repair").orThrow();
  }

  /** Makes the calls 100 ms apart. */
  static void play(List<Story> stories, Headroom headroom, MutableClock clock) {
    for (Story story : stories) {
      for (Call call : story.calls()) {
        assertThat(call.apply(headroom, story.id()).replayed()).isFalse();
        clock.advance(Duration.ofMillis(100));
      }
    }
  }

  private static Call lot(long amount, Duration life) {
    return (headroom, id) -> headroom.restock(id, NEAR.line(amount), WRITTEN.plus(life));
  }

  private static Call capture(String hold, long amount) {
    return (headroom, id) -> headroom.capture(id, hold, NEAR.line(amount));
  }

  private static Outcome hold(Headroom h, String id) {
    return h.note("메모 \"1\"").reserve(id, TTL, THREE);
  }

  private static Outcome shortHold(Headroom h, String id) {
    return h.reserve(id, Duration.ofMillis(1), THREE);
  }
}
