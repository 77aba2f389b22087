package com.example.quickstart;

import dev.headroom.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;

/** The answers that concurrent callers got. */
record Tally(
    int requests, int repeats, long applied, long rejected, long replayed, double seconds) {
  static final int CALLERS = 64;

  /** Sends the numbered requests, and every tenth one twice, as an impatient client would. */
  static Tally of(int requests, IntFunction<Outcome> send)
      throws InterruptedException, ExecutionException {
    List<Callable<Outcome>> calls = new ArrayList<>();
    for (int n = 0; n < requests; n++) {
      int number = n;
      Callable<Outcome> call = () -> send.apply(number);
      calls.addAll(n % 10 == 0 ? List.of(call, call) : List.of(call));
    }

    long applied = 0;
    long rejected = 0;
    long replayed = 0;
    long start = System.nanoTime();
    ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
    try {
      for (Future<Outcome> answer : callers.invokeAll(calls)) {
        Outcome outcome = answer.get();
        if (outcome.replayed()) {
          replayed++;
        } else if (outcome.isApplied()) {
          applied++;
        } else {
          rejected++;
        }
      }
    } finally {
      callers.shutdown();
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    return new Tally(requests, calls.size() - requests, applied, rejected, replayed, seconds);
  }

  double callsPerSecond() {
    return (requests + repeats) / seconds;
  }
}
