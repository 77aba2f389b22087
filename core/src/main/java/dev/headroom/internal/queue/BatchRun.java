package dev.headroom.internal.queue;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.HeadroomListener.RetryCause;
import dev.headroom.internal.Backoff;
import dev.headroom.internal.Settings;
import dev.headroom.internal.rules.Command;
import dev.headroom.internal.rules.Plan;
import dev.headroom.internal.transaction.Attempt;
import dev.headroom.internal.transaction.Hints;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.Key;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tries a batch until each of its calls is answered, failed or parked. Every retry is here. */
final class BatchRun {
  private static final Logger log = LoggerFactory.getLogger(BatchRun.class);
  private static final int EXPIRY_CHUNK = 500;
  private static final Duration DEADLOCK_PAUSE = Duration.ofMillis(32);
  private static final Duration CONNECTION_PAUSE = Duration.ofMillis(250);

  /** What all runs of one batch share. */
  record Context(
      CounterStore store,
      Settings settings,
      Hints hints,
      String tenant,
      Set<Key> blocked,
      Relay relay,
      Runnable leaveLane) {}

  private final Context context;
  private final List<Call> calls;
  private final BiConsumer<List<Call>, Key> parking;

  /** Fixed, so that holds which keep falling due cannot keep the batch from finishing. */
  private final long dueBy;

  /** Holds that the index calls due, but that could not be expired. */
  private final Set<Key> notDue = new HashSet<>();

  private Duration patience;
  private int failures;

  BatchRun(
      Context context, List<Call> calls, Duration patience, BiConsumer<List<Call>, Key> parking) {
    this.context = context;
    this.calls = new ArrayList<>(calls);
    this.patience = patience;
    this.parking = parking;
    this.dueBy = context.settings.now();
  }

  void run() {
    while (!Thread.currentThread().isInterrupted()) {
      long now = System.nanoTime();
      for (Call call : calls) {
        if (call.deadlineNanos - now <= 0) {
          call.timeOut();
        }
      }
      calls.removeIf(Call::isDone);
      if (calls.isEmpty()) {
        return;
      }
      try {
        if (context.relay.awaitGuess(calls.get(0).deadlineNanos)) {
          attempt();
        }
      } catch (RuntimeException e) {
        recover(e);
      }
    }
  }

  private void attempt() {
    List<Command> commands = new ArrayList<>(calls.size());
    calls.forEach(call -> commands.add(call.command()));
    Attempt.Mode mode =
        patience.compareTo(Batch.PATIENT) < 0 ? Attempt.Mode.HURRIED : Attempt.Mode.PATIENT;
    context.settings.listener().onAttempt(calls.size());
    long started = System.nanoTime();
    Attempt attempt = null;
    Plan plan;
    List<HoldRow> due;
    try (StoreTransaction tx = context.store.begin(context.tenant, patience)) {
      attempt = new Attempt(tx, context.tenant, commands, mode, context.settings, context.hints);
      plan = attempt.decide(context.blocked, context.relay);
      due = attempt.holdsInTheWay(plan, dueBy, notDue, EXPIRY_CHUNK);
      if (due.isEmpty()) {
        attempt.write(plan);
        context.relay.attemptNanos = System.nanoTime() - started;
        if (!commit(tx, plan)) {
          return;
        }
      }
    } catch (StoreException e) {
      if (e.kind() != StoreException.Kind.LOCKED || attempt == null) {
        throw e;
      }
      retry(RetryCause.LOCK_WAIT, e);
      // While the batch ahead runs, its locks would pass for someone else's.
      if (context.relay.awaitEnd(calls.get(0).deadlineNanos)) {
        parkTheBlocked(attempt);
      }
      return;
    }
    if (due.isEmpty()) {
      answer(attempt, plan);
    } else {
      retry(RetryCause.EXPIRED_HOLDS, null);
      expire(due, plan);
    }
  }

  /** Returns whether the plan is known to be committed. */
  private boolean commit(StoreTransaction tx, Plan plan) {
    if (!calls.stream().allMatch(Call::beginCommit)) {
      // One of them has been told "not applied" in the meantime.
      retry(RetryCause.SPLIT, null);
      // Those that would expire during the next attempt would spoil that one too.
      long usefulAfter = Batch.usefulAfter(context.settings.timeout(), context.relay.attemptNanos);
      calls.stream().filter(call -> call.deadlineNanos - usefulAfter < 0).forEach(Call::timeOut);
      return false;
    }
    try {
      tx.commit();
      return true;
    } catch (RuntimeException e) {
      if (e instanceof StoreException known && known.kind() == StoreException.Kind.ROLLED_BACK) {
        throw e;
      }
      // Running again settles it: the ids wait for the old transaction, then show its fate.
      log.warn("The commit of {} calls got no answer; finding out: {}", calls.size(), e.toString());
      for (int i = 0; i < calls.size(); i++) {
        calls.get(i).doubt(plan.decisions().get(i), e);
      }
      context.settings.listener().onRetry(RetryCause.UNKNOWN_COMMIT);
      Backoff.pause(failures++, CONNECTION_PAUSE);
      return false;
    }
  }

  private void answer(Attempt attempt, Plan plan) {
    attempt.committed(plan);
    context.relay.foreseen = attempt.wasForeseen();
    if (plan.expired() > 0) {
      context.settings.listener().onExpired(plan.expired());
    }
    for (int i = 0; i < calls.size(); i++) {
      calls.get(i).answer(plan.decisions().get(i));
    }
    calls.clear();
  }

  private void recover(RuntimeException e) {
    StoreException.Kind kind = e instanceof StoreException s ? s.kind() : StoreException.Kind.OTHER;
    switch (kind) {
      case ROLLED_BACK, LOCKED -> {
        retry(RetryCause.DEADLOCK, e);
        Backoff.pause(failures++, DEADLOCK_PAUSE);
      }
      case UNAVAILABLE -> {
        retry(RetryCause.CONNECTION, e);
        context.leaveLane.run();
        Backoff.pause(failures++, CONNECTION_PAUSE);
      }
      case OTHER -> findTheCulprit(e);
    }
  }

  private void retry(RetryCause cause, @Nullable Throwable why) {
    log.debug("Trying {} calls again: {}", calls.size(), cause, why);
    context.settings.listener().onRetry(cause);
    calls.forEach(call -> call.rolledBack(why));
  }

  /** Halves the batch until the request that fails stands alone. */
  private void findTheCulprit(RuntimeException e) {
    if (calls.size() == 1) {

      calls.get(0).fail("The request failed", e);
      return;
    }
    retry(RetryCause.SPLIT, null);
    int half = calls.size() / 2;
    new BatchRun(context, calls.subList(0, half), patience, parking).run();
    new BatchRun(context, calls.subList(half, calls.size()), patience, parking).run();
    calls.clear();
  }

  private void parkTheBlocked(Attempt attempt) {
    Map<Key, Set<Call>> needing = new TreeMap<>();
    for (Call call : calls) {
      for (Key key : attempt.locksOf(call.command())) {
        needing.computeIfAbsent(key, k -> new HashSet<>()).add(call);
      }
    }
    int before = calls.size();
    Set<Call> parked = new HashSet<>();
    Predicate<Key> wanted = key -> !parked.containsAll(needing.getOrDefault(key, Set.of()));
    Consumer<Key> locked =
        key -> parked.addAll(park(needing.getOrDefault(key, Set.of())::contains, key));
    context.blocked.stream().filter(wanted).forEach(locked);
    new LockProbe(context.store)
        .findLocked(context.tenant, List.copyOf(needing.keySet()), wanted, locked);
    if (calls.size() == before && patience.compareTo(Batch.PATIENT) < 0) {
      // Nothing is locked now, so the database is only busy.
      patience = Batch.PATIENT;
    }
  }

  /** Parks the chosen calls, and later ones on their ids, which must not overtake them. */
  @CanIgnoreReturnValue
  private List<Call> park(Predicate<Call> chosen, Key key) {
    Set<Key> ids = new HashSet<>();
    List<Call> parked = new ArrayList<>();
    for (Call call : calls) {
      if (chosen.test(call) || call.command().namesAny(ids)) {
        ids.addAll(call.command().ids());
        parked.add(call);
      }
    }
    calls.removeAll(new HashSet<>(parked));
    parking.accept(parked, key);
    return parked;
  }

  private void expire(List<HoldRow> due, Plan plan) {
    Expiries expiries = new Expiries(context, due, calls.get(calls.size() - 1).deadlineNanos);
    if (expiries.run(patience, notDue)) {
      return;
    }
    // Whether these calls fit depends on holds that cannot be expired now, so they get no verdict.
    Set<Call> undecided = new HashSet<>();
    for (int i = 0; i < calls.size(); i++) {
      if (expiries.couldOverturn(plan.decisions().get(i))) {
        undecided.add(calls.get(i));
      }
    }
    Key locked = expiries.locked;
    if (locked == null) {
      undecided.forEach(
          call -> call.fail("An expired hold could not be given back", expiries.failure));
    } else {
      park(undecided::contains, locked);
    }
  }
}
