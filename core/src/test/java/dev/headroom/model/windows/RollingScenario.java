package dev.headroom.model.windows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Window;
import dev.headroom.contract.MutableClock;
import dev.headroom.model.windows.EventLog.Request;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/** Plays random calls on one rolling limit, and holds each answer to the {@link EventLog}. */
final class RollingScenario {
  private static final int LIMIT = 20;
  private static final Duration MICRO = Duration.ofNanos(1_000);

  private final Headroom headroom;
  private final MutableClock clock;
  private final Duration length;
  private final Counter counter;
  private final EventLog log;
  private final RandomGenerator dice;
  private int ids;

  RollingScenario(Headroom headroom, MutableClock clock, Duration length, RandomGenerator dice) {
    this.headroom = headroom;
    this.clock = clock;
    this.length = length;
    this.counter = Limit.named("rate").per(Window.rolling(length)).of(LIMIT).counter("u");
    this.log = new EventLog(length);
    this.dice = dice;
  }

  void step() {
    int units = dice.nextInt(20) == 0 ? LIMIT + dice.nextInt(2) : dice.nextInt(1, 7);
    switch (dice.nextInt(16)) {
      case 0, 1, 2 -> clock.advance(partOfTheLength(dice.nextBoolean() ? 0.02 : 0.4));
      case 3 -> moveToAnEdge();
      case 4, 5 -> deduct(units);
      case 6, 7, 8 -> reserve(units);
      case 9 -> takeWithoutAHold(dice.nextInt(1, 4));
      case 10 -> headroom.maintenance().sweep();
      case 11, 12 -> anyOf(request -> !request.kept.isEmpty()).ifPresent(this::giveBack);
      default -> anyOf(request -> !request.held.isEmpty()).ifPresent(hold -> stepOn(hold, units));
    }
    assertThat(headroom.balance(counter).used().longValueExact())
        .as("used at %s, of %s", now(), log.standing(now()).sorted().toList())
        .isBetween(log.mustCount(now()), log.mayCount(now()));
  }

  /** Goes to the last moment at which some unit must count, or the first at which it may not. */
  private void moveToAnEdge() {
    Duration age =
        dice.nextBoolean()
            ? length.minus(MICRO)
            : length.plus(length.dividedBy(100)).plusNanos(999).truncatedTo(ChronoUnit.MICROS);
    log.standing(now())
        .map(taken -> taken.plus(age))
        .filter(now()::isBefore)
        .min(Comparator.naturalOrder())
        .ifPresent(clock::set);
  }

  private void deduct(int units) {
    String id = newId();
    Outcome outcome = headroom.deduct(id, counter.line(units));
    if (wasTaken(outcome, units)) {
      log.add(id).kept.addAll(takenNow(units));
    } else if (units <= LIMIT && dice.nextBoolean()) {
      retry(units, ((Outcome.Rejected) outcome).shortfalls().get(0).resetsAt().orElseThrow());
    }
  }

  private void retry(int units, Instant resetsAt) {
    // Nobody can know that a hold will be left to expire, which makes room sooner.
    boolean exact = !log.aHoldExpires(now(), resetsAt);
    clock.set(resetsAt.minus(MICRO));
    if (exact) {
      assertThat(headroom.check(counter.line(units))).as("just before %s", resetsAt).isNotEmpty();
    }
    clock.set(resetsAt);
    String id = newId();
    assertThat(wasTaken(headroom.deduct(id, counter.line(units)), units))
        .as("%s fit at %s", units, resetsAt)
        .isTrue();
    log.add(id).kept.addAll(takenNow(units));
  }

  private void reserve(int units) {
    String id = newId();
    Duration ttl = partOfTheLength(2).plusMillis(1);
    if (wasTaken(headroom.reserve(id, ttl, counter.line(units)), units)) {
      Request hold = log.add(id);
      hold.held.addAll(takenNow(units));
      hold.deadline = now().plus(ttl);
    }
  }

  private void takeWithoutAHold(int units) {
    if (dice.nextBoolean()) {
      String id = newId();
      headroom.charge(id, counter.line(units)).orThrow();
      log.add(id).kept.addAll(takenNow(units));
    } else if (wasTaken(headroom.consume(counter.line(units)), units)) {
      log.add(null).kept.addAll(takenNow(units));
    }
  }

  private void stepOn(Request hold, int more) {
    int held = hold.held.size();
    if (!now().isBefore(hold.deadline)) {
      if (wasTaken(headroom.confirmOrRetake(hold.id), held)) {
        hold.held.clear();
        hold.kept.addAll(takenNow(held));
      }
      return;
    }
    int part = dice.nextInt(1, held + 1);
    switch (dice.nextInt(7)) {
      case 0, 1 -> {
        if (wasTaken(headroom.increase(newId(), hold.id, counter.line(more)), more)) {
          hold.held.addAll(takenNow(more));
        }
      }
      case 2, 3, 4 -> {
        headroom.capture(newId(), hold.id, counter.line(part)).orThrow();
        hold.keep(part);
      }
      case 5 -> {
        headroom.confirm(hold.id, counter.line(part)).orThrow();
        hold.keep(part);
        hold.held.clear();
      }
      default -> {
        headroom.release(hold.id).orThrow();
        hold.held.clear();
      }
    }
  }

  private void giveBack(Request request) {
    if (dice.nextInt(4) == 0) {
      headroom.cancel(request.id).orThrow();
      request.held.clear();
      request.kept.clear();
    } else {
      int units = dice.nextInt(1, request.kept.size() + 1);
      headroom.refund(newId(), request.id, counter.line(units)).orThrow();
      request.refund(units);
    }
  }

  /** Judges a verdict on more units, which the log does not have yet. */
  private boolean wasTaken(Outcome outcome, int units) {
    if (outcome instanceof Outcome.Rejected rejected) {
      assertThat(rejected.reason()).isEqualTo(Reason.INSUFFICIENT);
      assertThat(log.mayCount(now()) + units).as("refused at %s", now()).isGreaterThan(LIMIT);
      assertThat(rejected.shortfalls().get(0).resetsAt().isPresent())
          .as("whether %s can ever fit", units)
          .isEqualTo(units <= LIMIT);
      return false;
    }
    assertThat(log.mustCount(now()) + units).as("taken at %s", now()).isLessThanOrEqualTo(LIMIT);
    return true;
  }

  private Optional<Request> anyOf(Predicate<Request> fit) {
    List<Request> all = log.requests.stream().filter(each -> each.id != null).filter(fit).toList();
    return all.isEmpty()
        ? Optional.empty()
        : Optional.of(all.get(dice.nextInt(Math.max(0, all.size() - 5), all.size())));
  }

  private Duration partOfTheLength(double atMost) {
    return Duration.ofNanos((long) (length.toNanos() * dice.nextDouble(atMost)))
        .truncatedTo(ChronoUnit.MICROS);
  }

  private List<Instant> takenNow(int units) {
    return Collections.nCopies(units, now());
  }

  private Instant now() {
    return clock.instant();
  }

  private String newId() {
    return "r" + ++ids;
  }
}
