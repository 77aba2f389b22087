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
import static dev.headroom.jdbi.format.SecondLedger.DAY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Change;
import dev.headroom.Counter;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Reason;
import dev.headroom.Stock;
import dev.headroom.Window;
import dev.headroom.contract.MutableClock;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.format.SampleLedger.Call;
import dev.headroom.jdbi.format.SampleLedger.Story;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;

/** The requests in the dump of format 3. The dump is frozen, so these are too. */
final class ThirdLedger {
  static final String FOLLOWER = "search/색인";
  static final BatchWriter<String> WRITER = (connection, applied) -> {};

  /** After the last call of {@link SecondLedger}. */
  private static final Instant START = WRITTEN.plusSeconds(20);

  private static final Instant TOMORROW = WRITTEN.plus(DAY);
  private static final ZoneId SEOUL = ZoneId.of("Asia/Seoul");
  private static final Stock SHOP = Stock.named("shop");

  static final Counter MILK = SHOP.counter("milk");
  static final Counter B17 = MILK.lot("B17");
  static final Counter SUSPECT = MILK.lot("로트/1");
  static final Counter BREAD = SHOP.counter("bread");
  static final Counter EGGS = SHOP.counter("eggs");
  static final Counter JAM = SHOP.counter("jam");
  static final Counter SALT = SHOP.counter("salt");
  static final Counter TEA = SHOP.counter("tea");
  static final Counter CHAIRS = SHOP.counter("chairs");
  static final Counter COUNTED = SHOP.counter("counted");
  private static final Counter FAR_MILK = Stock.named("far").counter("milk");

  static final Counter BUCKET =
      Limit.named("api").of(25).refilling(1, Duration.ofMinutes(7)).counter("c1");
  static final Counter ROLLOVER =
      Limit.named("minutes")
          .of(200)
          .refilling(100, Window.month(SEOUL))
          .startingWith(100)
          .counter("c1");
  static final Counter QUARTER = per(Window.month(SEOUL).times(3));
  static final Counter FORTNIGHT = per(Window.day(SEOUL).times(14, LocalDate.of(2026, 1, 5)));
  private static final Counter CLOSED = per(Window.day(SEOUL)).at(TOMORROW);
  private static final Counter FROZEN = Limit.named("frozen").of(9).counter("c1");

  static final List<Counter> COUNTERS =
      concat(
          SecondLedger.COUNTERS,
          List.of(MILK, FAR_MILK, BREAD, EGGS, JAM, SALT, TEA, CHAIRS, COUNTED),
          List.of(BUCKET, ROLLOVER, QUARTER, FORTNIGHT, CLOSED, FROZEN));

  private static final List<Story> LOTS =
      List.of(
          applied("short-lot", APPLIED, restock(MILK.lot("B16").line(3), START.plusSeconds(1))),
          applied("named-lot", APPLIED, restock(B17.line(10), TOMORROW)),
          applied("undated-lot", APPLIED, (h, id) -> h.restock(id, SUSPECT.line(4))),
          applied("undated", APPLIED, (h, id) -> h.restock(id, MILK.line(5))),
          applied("holds-an-expired-lot", HELD, reserve(MILK.line(1))),
          rejected(
              "other-deadline", Reason.OTHER_DEADLINE, restock(B17.line(1), TOMORROW.plus(DAY))),
          rejected("unknown-lot", Reason.UNKNOWN_LOT, deduct(MILK.lot("B99").line(1))),
          applied("sale-of-lot", APPLIED, deduct(B17.line(3))),
          applied("refund-of-lot", APPLIED, (h, id) -> h.refund(id, "sale-of-lot", B17.line(1))),
          applied("hold-of-lot", HELD, reserve(B17.line(2))),
          applied("moved-lot", APPLIED, (h, id) -> h.transfer(id, B17.line(2), FAR_MILK)),
          applied(
              "moved-back",
              CANCELLED,
              (h, id) -> h.transfer(id, B17.line(1), FAR_MILK),
              Headroom::cancel),
          applied("later", APPLIED, (h, id) -> h.setDeadline(id, B17, TOMORROW.plus(DAY))),
          applied("void", APPLIED, (h, id) -> h.setDeadline(id, FAR_MILK.lot("B17"), WRITTEN)),
          rejected(
              "reopen", Reason.EXPIRED, (h, id) -> h.setDeadline(id, MILK.lot("B16"), TOMORROW)));

  private static final List<Story> DEBTS_AND_LOSSES =
      List.of(
          applied("bread-floor", APPLIED, (h, id) -> h.setFloor(id, BREAD, -10)),
          applied("covered", APPLIED, deduct(BREAD.line(2))),
          applied("half-covered", APPLIED, deduct(BREAD.line(3))),
          applied("held-debt", HELD, reserve(BREAD.line(2))),
          applied("debt-cancelled", CANCELLED, deduct(BREAD.line(1)), Headroom::cancel),
          applied("cover", APPLIED, restock(BREAD.lot("monday").line(3), TOMORROW)),
          applied(
              "drawn-charge", APPLIED, (h, id) -> h.charge(id, Draw.of(4).from(FAR_MILK, BREAD))),
          applied("jam", APPLIED, restock(JAM.line(3), TOMORROW.plus(DAY))),
          applied(
              "jam-cancelled",
              CANCELLED,
              restock(JAM.line(2), TOMORROW),
              (h, id) -> h.deduct("jam-sold", JAM.line(2)),
              Headroom::cancel),
          applied("eggs", APPLIED, restock(EGGS.line(5), TOMORROW)),
          applied("spared", HELD, reserve(EGGS.line(2))),
          applied("robbed", HELD, reserve(EGGS.line(2))),
          applied("write-off", APPLIED, (h, id) -> h.writeOff(id, EGGS.line(2))),
          rejected("write-off-short", Reason.INSUFFICIENT, (h, id) -> h.writeOff(id, EGGS.line(9))),
          applied("negative-count", APPLIED, (h, id) -> h.recount(id, h.level(SALT).counted(-2))));

  private static final List<Story> COUNTS =
      List.of(
          applied("to-count", APPLIED, restock(COUNTED.lot("a").line(10), TOMORROW)),
          applied("to-count-too", APPLIED, restock(COUNTED.line(10), TOMORROW.plus(DAY))),
          applied(
              "lot-count", APPLIED, (h, id) -> h.recount(id, h.level(COUNTED.lot("a")).counted(9))),
          applied("before-the-count", APPLIED, deduct(COUNTED.line(1))),
          applied("at-the-count", APPLIED, deduct(COUNTED.line(1))),
          applied("since-the-count", APPLIED, deduct(COUNTED.line(1))),
          applied("late-count", APPLIED, countAsOf("at-the-count", 19)),
          rejected("older-count", Reason.STALE_LEVEL, countAsOf("before-the-count", 5)));

  private static final Call TWO_CHAIRS = reserve(CHAIRS.line(2));

  private static final List<Story> ALLOCATIONS =
      List.of(
          applied("chairs", APPLIED, (h, id) -> h.restock(id, CHAIRS.line(20))),
          applied("allocated", HELD, TWO_CHAIRS, Headroom::allocate),
          applied("amend", APPLIED, (h, id) -> h.adjust(id, "allocated", CHAIRS.line(3))),
          applied("allocated-late", HELD, shortHold(CHAIRS.line(2)), Headroom::allocate),
          applied("half-shipped", HELD, TWO_CHAIRS, Headroom::allocate, ship(1)),
          applied("shipped", CONFIRMED, TWO_CHAIRS, Headroom::allocate, ship(2)),
          applied(
              "allocation-released", RELEASED, TWO_CHAIRS, Headroom::allocate, Headroom::release),
          applied(
              "allocation-cancelled",
              CANCELLED,
              TWO_CHAIRS,
              Headroom::allocate,
              ship(1),
              Headroom::cancel));

  private static final List<Story> PAUSES =
      List.of(
          applied("tea", APPLIED, (h, id) -> h.restock(id, TEA.line(5))),
          applied("pause-item", APPLIED, (h, id) -> h.pause(id, TEA)),
          applied("pause-lot", APPLIED, (h, id) -> h.pause(id, SUSPECT)),
          applied("pause-limit", APPLIED, (h, id) -> h.pause(id, FROZEN)),
          applied("pause-window", APPLIED, (h, id) -> h.pause(id, CLOSED)),
          rejected("paused", Reason.PAUSED, deduct(TEA.line(1))),
          applied("pause-briefly", APPLIED, (h, id) -> h.pause(id, CHAIRS)),
          applied("resume", APPLIED, (h, id) -> h.resume(id, CHAIRS)));

  private static final List<Story> LIMITS =
      List.of(
          applied("burst", APPLIED, deduct(BUCKET.line(20))),
          applied("bucket-hold", HELD, reserve(BUCKET.line(2))),
          applied("bucket-refund", APPLIED, (h, id) -> h.refund(id, "burst", BUCKET.line(1))),
          rejected("bucket-short", Reason.INSUFFICIENT, deduct(BUCKET.line(9))),
          applied("overdraft", APPLIED, (h, id) -> h.charge(id, ROLLOVER.line(130))),
          applied(
              "multiples",
              APPLIED,
              (h, id) -> h.deduct(id, List.of(QUARTER.line(4), FORTNIGHT.line(4)))),
          applied(
              "drawn-hold",
              HELD,
              (h, id) -> h.reserve(id, TTL, Draw.of(7).from(QUARTER, FORTNIGHT))),
          applied("override-of-window", APPLIED, (h, id) -> h.setLimit(id, CLOSED, 20)),
          applied("hold-of-nothing", HELD, reserve(QUARTER.line(0))));

  /** A step that a writer has seen is stored, whatever its verdict. */
  private static final List<Story> STEPS_WITH_A_WRITER =
      List.of(
          applied("paid", CONFIRMED, TWO_CHAIRS, (h, id) -> h.with(WRITER, id).confirm(id)),
          applied(
              "paid-too-late",
              EXPIRED,
              shortHold(CHAIRS.line(1)),
              (h, id) -> h.with(WRITER, id).confirm(id)));

  private static final List<Story> NEW_STORIES =
      concat(LOTS, DEBTS_AND_LOSSES, COUNTS, ALLOCATIONS, PAUSES, LIMITS, STEPS_WITH_A_WRITER);

  /** All of the second dump's, and then each later write in each of its states. */
  static final List<Story> STORIES = concat(SecondLedger.STORIES_TODAY, NEW_STORIES);

  private ThirdLedger() {}

  /** Does what the dump came from. The database must be empty. */
  static void write(String url) throws Exception {
    SecondLedger.writeToday(JdbiHeadroom.builder(url).installSchema(), Jdbi.create(url));
    MutableClock clock = new MutableClock(START);
    JdbiHeadroom.Builder instance = JdbiHeadroom.builder(url).clock(clock).sweeper(false);
    try (JdbiHeadroom headroom = instance.build();
        JdbiHeadroom other = instance.build()) {
      SecondLedger.play(NEW_STORIES, headroom, clock);
      assertThat(headroom.with(WRITER, "").confirm("never-reserved").isApplied()).isFalse();

      // The last of these is planned on a cached row that the other instance has outdated.
      headroom.deduct("cached", SampleLedger.POINTS.line(1)).orThrow();
      other.deduct("elsewhere", SampleLedger.POINTS.line(1)).orThrow();
      headroom.deduct("outdated", SampleLedger.POINTS.line(1)).orThrow();

      clock.advance(Duration.ofSeconds(1));
      headroom.deduct("followed", CHAIRS.line(1)).orThrow();
      followUntil("followed", handler -> headroom.follow(FOLLOWER, "", handler));
      followUntil("followed", handler -> headroom.maintenance().follow(FOLLOWER, "", handler));
      headroom.deduct("not-followed", CHAIRS.line(1)).orThrow();
    }
  }

  /** Runs a follower until it gets that request, and returns all the ids that it got. */
  static List<String> followUntil(
      String requestId, Function<Consumer<List<Change>>, AutoCloseable> follower) throws Exception {
    BlockingQueue<Change> changes = new LinkedBlockingQueue<>();
    List<String> ids = new ArrayList<>();
    try (AutoCloseable unused = follower.apply(changes::addAll)) {
      while (!ids.contains(requestId)) {
        Change next = changes.poll(1, TimeUnit.MINUTES);
        assertThat(next).as("the change after %s", ids).isNotNull();
        ids.add(next.requestId());
      }
    }
    return ids;
  }

  private static Counter per(Window window) {
    return Limit.named("budget").per(window).of(9).counter("c1");
  }

  private static Call restock(Line line, Instant deadline) {
    return (headroom, id) -> headroom.restock(id, line, deadline);
  }

  private static Call deduct(Line line) {
    return (headroom, id) -> headroom.deduct(id, line);
  }

  private static Call reserve(Line line) {
    return (headroom, id) -> headroom.reserve(id, TTL, line);
  }

  /** Makes a hold that expires before the story's next call. */
  private static Call shortHold(Line line) {
    return (headroom, id) -> headroom.reserve(id, Duration.ofMillis(1), line);
  }

  private static Call ship(long chairs) {
    return (headroom, id) -> headroom.capture("parcel-of-" + id, id, CHAIRS.line(chairs));
  }

  private static Call countAsOf(String sale, long onHand) {
    return (headroom, id) -> {
      Instant then = headroom.request(sale).orElseThrow().recordedAt();
      return headroom.recount(id, headroom.level(COUNTED, then).counted(onHand));
    };
  }

  @SafeVarargs
  private static <T> List<T> concat(List<T>... lists) {
    return Stream.of(lists).flatMap(List::stream).toList();
  }
}
