package dev.headroom.faults.fairness;

import dev.headroom.faults.Answer;
import dev.headroom.faults.Waits;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Calls that have been made, of which some may never be answered. */
final class Calls {
  private static final Duration GIVE_UP = Waits.DEFAULT_TIMEOUT.plus(Waits.SLACK);

  private record Call(long due, CompletableFuture<Answer> answer) {
    Answer await() {
      if (answer.isDone()) {
        return answer.join();
      }
      Answer unanswered = new Answer(false, new TimeoutException("never answered"), GIVE_UP);
      long left = GIVE_UP.minus(Waits.since(due)).toNanos();
      return answer.completeOnTimeout(unanswered, left, TimeUnit.NANOSECONDS).join();
    }
  }

  private final Queue<Call> calls = new ConcurrentLinkedQueue<>();

  void add(long due, CompletableFuture<Answer> answer) {
    calls.add(new Call(due, answer));
  }

  /** Waits for each call, until it is well past its timeout. */
  List<Answer> await() {
    return List.copyOf(calls).stream().map(Call::await).toList();
  }
}
