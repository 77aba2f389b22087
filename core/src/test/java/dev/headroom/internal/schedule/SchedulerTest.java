package dev.headroom.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.Counter;
import dev.headroom.HeadroomListener;
import dev.headroom.Line;
import dev.headroom.NotAppliedException;
import dev.headroom.OutcomeUnknownException;
import dev.headroom.OverloadedException;
import dev.headroom.Reason;
import dev.headroom.Stock;
import dev.headroom.internal.Settings;
import dev.headroom.internal.TestSettings;
import dev.headroom.internal.commit.Ending;
import dev.headroom.internal.commit.Writers;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Attachment;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Commands;
import dev.headroom.internal.plan.Decision;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.StoreWriter;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scheduler alone. Each test plays the workers, and sets the time. */
class SchedulerTest {
  private static final StoreWriter<String> ORDERS = new StoreWriter<>() {};
  private static final long MILLI = 1_000_000;
  private static final long TIMEOUT = TestSettings.TIMEOUT.toNanos();
  private static final Decision VERDICT =
      new Decision.Decided(Verdict.rejected(Reason.INSUFFICIENT, 1), false);

  private final List<Obstacles.Obstacle> toClear = new ArrayList<>();
  private Commands commands;
  private Admission admission;
  private Scheduler scheduler;
  private long now;

  @BeforeEach
  void startRoomy() {
    start(1_000, 1_000, 4);
  }

  @Test
  void aCallLeavesAtOnceAndThoseOnItsCounterShareTheNextBatch() {
    deduct("1", "a");
    Batch first = next("1");
    deduct("2", "a");
    deduct("3", "a");

    assertThat(scheduler.next(now)).isNull();
    commit(first);
    commit(next("2", "3"));
    assertIdle();
  }

  @Test
  void aCallOvertakesOnlyThoseWithWhichItSharesNothing() {
    deduct("1", "a");
    Batch first = next("1");
    deduct("1", "sameId");
    deduct("2", "a", "b");
    deduct("3", "b");
    deduct("4", "c");

    commit(next("4"));
    commit(first);
    commit(next("1", "2", "3"));
    assertIdle();
  }

  @Test
  void callsOnDifferentCountersAreSplitEvenlyBetweenTwoBatches() {
    IntStream.range(0, 64).forEach(n -> deduct("a" + n, "a" + n));
    Batch first = scheduler.next(now);
    Batch second = scheduler.next(now);
    commit(first);
    IntStream.range(0, 60).forEach(n -> deduct("b" + n, "b" + n));

    assertThat(List.of(first, second, scheduler.next(now)))
        .map(batch -> batch.calls.size())
        .containsExactly(32, 32, 46);
    assertThat(scheduler.next(now)).isNull();
  }

  @ParameterizedTest
  @CsvSource({"100, true, 10 10 10 10 10 10 16", "4, true, 76", "100, false, 76"})
  void blockingCallsAreSplitAmongBatchesWhileWritingTakesMostOfTheTime(
      int writingMillis, boolean blocking, String sizes) {
    start(1_000, 1_000, 20);
    for (int round = 0; round < 8; round++) {
      checkOutTogether(blocking, writingMillis, 3);
    }

    assertThat(checkOutTogether(blocking, writingMillis, 3))
        .map(String::valueOf)
        .containsExactly(sizes.split(" "));
  }

  @Test
  void batchesThatWaitForTheirCounterBecomeFewer() {
    start(1_000, 1_000, 20);
    for (int round = 0; round < 8; round++) {
      checkOutTogether(true, 20, 3);
    }
    assertThat(checkOutTogether(true, 20, 80)).hasSize(7);

    for (int round = 0; round < 8; round++) {
      checkOutTogether(true, 20, 80);
    }
    assertThat(checkOutTogether(true, 20, 80)).containsExactly(76);
  }

  /**
   * Commits 76 calls with one writer, and returns the sizes of their batches. The first 16 calls
   * are too few to be split.
   */
  @CanIgnoreReturnValue
  private List<Integer> checkOutTogether(boolean blocking, int writingMillis, int restMillis) {
    for (int n = 0; n < 76; n++) {
      Command command = commands.of("").deduct(now + "-" + n, List.of(counter("hot").line(1)));
      command.attach(new Attachment(ORDERS, "order"));
      send(command, blocking);
    }
    List<Batch> batches =
        Stream.generate(() -> scheduler.next(now)).takeWhile(Objects::nonNull).toList();
    now += (writingMillis + restMillis) * MILLI;
    for (Batch batch : batches) {
      batch.calls.forEach(call -> call.answer(VERDICT));
      List<Command> written = batch.calls.stream().map(call -> call.command).toList();
      Writers.Report report =
          new Writers.Report(Map.of(), written, writingMillis * MILLI, 0, false, false);
      finish(batch, new Result(Ending.COMMITTED, null, Map.of(), report, true, false));
    }
    return batches.stream().map(batch -> batch.calls.size()).toList();
  }

  @Test
  void aStalledBatchHoldsUpOnlyItsOwnCounters() {
    deduct("1", "hot");
    deduct("2", "hot");
    next("1", "2");
    deduct("3", "hot");
    deduct("other", "other");
    assertThat(scheduler.next(now)).isNull();

    tickAfter(30 * MILLI);

    next("other");
  }

  @Test
  void aNewCallDoesNotShareTheLongLockWaitOfOneThatHasWaitedInVain() {
    deduct("blocked", "a");
    for (int tries = 0; tries < 3; tries++) {
      finish(next("blocked"), Result.of(Ending.LOCKED, null));
    }
    deduct("new", "b");

    Duration longWait = next("blocked").lockWait;

    assertThat(next("new").lockWait).isLessThan(longWait.dividedBy(4));
  }

  @Test
  void aFailedBatchGoesBackToTheHeadOfTheLine() {
    start(100, 2, 1);
    deduct("1", "a");
    Batch failed = next("1");
    deduct("2", "b");
    deduct("3", "c");

    finish(failed);

    next("1", "2");
  }

  @Test
  void aBatchWithACulpritIsHalved() {
    IntStream.range(0, 4).forEach(i -> deduct("" + i, "a"));
    Batch failed = next("0", "1", "2", "3");
    finish(failed, Result.of(Ending.FAILED, null));

    commit(next("0", "1"));
    commit(next("2", "3"));
  }

  @Test
  void aWithdrawnCallIsLeftOutAndTheOrderBehindItHolds() {
    deduct("1", "a");
    Batch first = next("1");
    Call second = deduct("2", "a");
    deduct("3", "a");

    assertThat(second.withdraw(new IllegalStateException())).isTrue();
    assertThat(scheduler.next(now)).isNull();
    commit(first);
    commit(next("3"));
    assertIdle();
  }

  @Test
  void aCallThatOvertookAStepWaitsForItBeforeItIsRefused() {
    send(commands.of("").release("hold"));
    Batch slow = next("hold");
    Call overtaker = deduct("1", "a");
    assertThat(scheduler.next(now)).isNull();
    tickAfter(200 * MILLI);
    Batch beside = next("1");
    assertThat(beside.outOfTurn).containsExactly(overtaker.command);

    postpone(beside, new Decision.OutOfTurn());

    assertThat(scheduler.next(now)).isNull();
    commit(slow);
    assertThat(next("1").outOfTurn).isEmpty();
  }

  @Test
  void tenantsTakeTurns() {
    start(100, 4, 1);
    IntStream.range(0, 10).forEach(i -> deductAs("busy", "b" + i, "c" + i));
    deductAs("quiet", "q0", "a");
    deductAs("quiet", "q1", "a");

    next("b0", "b1", "q0", "q1");
  }

  @Test
  void countersTakeTurns() {
    start(100, 4, 1);
    IntStream.range(0, 10).forEach(i -> deduct("h" + i, "hot"));
    deduct("c0", "cold");
    deduct("c1", "cold");

    next("h0", "h1", "c0", "c1");
  }

  @Test
  void aCounterThatFillsTheQueueLeavesTheReserveToOthers() {
    start(40, 100, 1);
    IntStream.range(0, 40).forEach(i -> deduct("h" + i, "hot"));

    assertThatThrownBy(() -> deduct("more", "hot")).isInstanceOf(OverloadedException.class);
    deduct("other", "cold");
    assertThat(admission.depth()).isEqualTo(41);
  }

  @Test
  void aTenantGetsOnlyAPartOfTheReserve() {
    start(40, 100, 1);
    IntStream.range(0, 45).forEach(i -> deductAs("busy", "b" + i, "c" + i));

    assertThatThrownBy(() -> deductAs("busy", "more", "x")).isInstanceOf(OverloadedException.class);
    deductAs("quiet", "q", "x");
    assertThat(admission.depth()).isEqualTo(46);
  }

  @Test
  void aLockedCounterHoldsUpOnlyItsOwnCallsAndTheirIds() {
    deduct("1", "a");
    postpone(next("1"), new Decision.Locked(id("a")));
    deduct("2", "a", "b");
    send(commands.of("").cancel("1"));
    deduct("3", "b");
    commit(next("3"));

    Obstacles.Probe probe = scheduler.nextProbe(now);
    assertThat(probe.obstacle().row).isEqualTo(id("a"));
    scheduler.probed(probe, false, now);
    assertThat(scheduler.nextProbe(now)).isNull();
    assertThat(scheduler.next(now)).isNull();

    now += 100 * MILLI;
    scheduler.probed(scheduler.nextProbe(now), true, now);
    commit(next("1", "2", "1"));
    assertIdle();
  }

  @Test
  void twoProbesWaitForTheirLocksAndTheRestArePolledOneAtATime() {
    for (String key : List.of("a", "b", "c", "d")) {
      deduct(key, key);
      postpone(next(key), new Decision.Locked(id(key)));
    }

    assertThat(scheduler.nextProbe(now).lockWait()).isPositive();
    assertThat(scheduler.nextProbe(now).lockWait()).isPositive();
    assertThat(scheduler.nextProbe(now).lockWait()).isZero();
    assertThat(scheduler.nextProbe(now)).isNull();
  }

  @Test
  void aBacklogIsClearedOnceForAllItsCalls() {
    deduct("1", "a");
    deduct("2", "a");
    postpone(next("1", "2"), new Decision.Backlog(id("a")));

    assertThat(toClear).hasSize(1);
    assertThat(scheduler.nextProbe(now)).isNull();
    scheduler.cleared(toClear.get(0), now);
    commit(next("1", "2"));
    assertIdle();
  }

  @Test
  void largeCallsRunOneBatchAtATimeBesideTheOthers() {
    deductLarge("big");
    Batch large = next("big");
    deductLarge("huge");
    deduct("small", "a");

    commit(next("small"));
    assertThat(scheduler.next(now)).isNull();
    commit(large);
    assertThat(next("huge").large).isTrue();
  }

  @Test
  void aStepOnALargeRequestMovesToTheLargeLane() {
    send(commands.of("").cancel("big"));
    Batch small = next("big");
    postpone(small, Decision.TooLarge.FOR_A_SMALL_BATCH);

    assertThat(small.large).isFalse();
    assertThat(next("big").large).isTrue();
  }

  @Test
  void aLargeCallThatCannotFinishInTimeIsRefusedEarly() {
    // One slow batch might only have met a cold JVM.
    deductLarge("cold");
    Batch cold = next("cold");
    now += TIMEOUT * 2 / 5;
    commit(cold);
    deductLarge("first");
    Batch first = next("first");
    Call second = deductLarge("second");
    Call third = deductLarge("third");
    now += TIMEOUT * 2 / 5;
    commit(first);

    assertThat(second.isDone()).isFalse();
    assertThatThrownBy(third::decision).isInstanceOf(OverloadedException.class);
  }

  @Test
  void callsTimeOutAtTheirDeadlineAndSayWhereTheyWere() {
    Call running = deduct("1", "a");
    Batch batch = next("1");
    Call queued = deduct("2", "a");
    tickAfter(TIMEOUT - 1);
    assertThat(List.of(running, queued)).noneMatch(Call::isDone);

    tickAfter(1);

    assertTimedOut(running, "waiting for the database");
    assertTimedOut(queued, "in the queue");
    assertThat(running.beginCommit()).isFalse();
    finish(batch);
    assertIdle();
  }

  @Test
  void aTimeOutNamesAMissingConnection() {
    Call call = deduct("1", "a");
    next("1").connecting = true;
    tickAfter(TIMEOUT);

    assertTimedOut(call, "for a connection");
  }

  @Test
  void aTimeOutNamesALockWhichIsThenForgotten() {
    Call call = deduct("1", "a");
    postpone(next("1"), new Decision.Locked(id("a")));
    tickAfter(TIMEOUT);

    assertTimedOut(call, "another transaction held");
    assertThat(scheduler.nextProbe(now)).isNull();
    assertIdle();
  }

  @Test
  void aTimeOutDuringTheCommitLeavesTheOutcomeUnknown() {
    Call call = deduct("1", "a");
    next("1");
    assertThat(call.beginCommit()).isTrue();
    tickAfter(TIMEOUT);

    assertThatThrownBy(call::decision).isInstanceOf(OutcomeUnknownException.class);
  }

  @Test
  void aCallWithTooLittleTimeLeftSpoilsNoBatch() {
    Call late = deduct("1", "a");
    now += TIMEOUT - MILLI;
    deduct("2", "a");

    next("2");
    assertTimedOut(late, "in the queue");
  }

  private void start(int queueCapacity, int maxBatchSize, int maxTransactions) {
    Settings settings =
        TestSettings.of(Clock.systemUTC(), queueCapacity, maxBatchSize, maxTransactions);
    commands = new Commands(settings);
    admission = new Admission(queueCapacity);
    scheduler = new Scheduler(settings, false, admission, new SplittableRandom(1), toClear::add);
  }

  private static Counter counter(String key) {
    return Stock.named("shelf").counter(key);
  }

  private static CounterId id(String key) {
    return CounterId.seriesOf("", counter(key));
  }

  @CanIgnoreReturnValue
  private Call deduct(String id, String... keys) {
    return deductAs("", id, keys);
  }

  @CanIgnoreReturnValue
  private Call deductLarge(String id) {
    return deduct(
        id,
        IntStream.range(0, Decision.TooLarge.LEAST_LINES)
            .mapToObj(i -> id + i)
            .toArray(String[]::new));
  }

  @CanIgnoreReturnValue
  private Call deductAs(String tenant, String id, String... keys) {
    List<Line> lines = Stream.of(keys).map(key -> counter(key).line(1)).toList();
    return send(commands.of(tenant).deduct(id, lines));
  }

  @CanIgnoreReturnValue
  private Call send(Command command) {
    return send(command, false);
  }

  @CanIgnoreReturnValue
  private Call send(Command command, boolean blocking) {
    Call call = new Call(command, new HeadroomListener() {});
    call.blocks = blocking;
    call.onDone = () -> admission.leave(call);
    scheduler.arrive(call, now);
    return call;
  }

  /** Returns the next batch, which must have exactly these ids, in this order. */
  @CanIgnoreReturnValue
  private Batch next(String... ids) {
    Batch batch = scheduler.next(now);
    runErrands();
    assertThat(batch).isNotNull();
    assertThat(batch.calls).map(call -> call.command.name().text()).containsExactly(ids);
    return batch;
  }

  private void commit(Batch batch) {
    batch.calls.forEach(call -> call.answer(VERDICT));
    finish(batch, Result.of(Ending.COMMITTED, null));
  }

  private void postpone(Batch batch, Decision.Postponed why) {
    Map<Call, Decision.Postponed> postponed = new HashMap<>();
    batch.calls.forEach(call -> postponed.put(call, why));
    finish(batch, new Result(Ending.OVERTAKEN, null, postponed, Writers.Report.NONE, true, false));
  }

  private void finish(Batch batch) {
    finish(batch, Result.of(Ending.OVERTAKEN, null));
  }

  private void finish(Batch batch, Result result) {
    scheduler.finished(batch, result, now);
    runErrands();
  }

  private void tickAfter(long nanos) {
    now += nanos;
    scheduler.tick(now);
    runErrands();
  }

  private void runErrands() {
    scheduler.takeDeferred().forEach(Runnable::run);
  }

  private void assertIdle() {
    tickAfter(0);
    assertThat(scheduler.isIdle()).isTrue();
    assertThat(admission.depth()).isZero();
  }

  private static void assertTimedOut(Call call, String cause) {
    assertThatThrownBy(call::decision)
        .isInstanceOf(NotAppliedException.class)
        .hasMessageStartingWith("Timed out")
        .hasMessageContaining(cause);
  }
}
