package dev.headroom.docs.recipes;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Outcome;
import dev.headroom.Window;
import java.time.Duration;
import java.time.ZoneOffset;

record TokenBudget(Headroom headroom, String team) {
  static final Limit TOKENS = Limit.named("tokens").per(Window.day(ZoneOffset.UTC)).of(10_000);

  Outcome begin(String callId, long estimate) {
    return headroom.reserve(callId, Duration.ofMinutes(5), counter().line(estimate));
  }

  Outcome finish(String callId, long spent) {
    return headroom.settle(callId, counter().line(spent));
  }

  Counter counter() {
    return TOKENS.counter(team);
  }
}
