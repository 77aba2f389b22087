package dev.headroom.spring;

import dev.headroom.CallListener;
import dev.headroom.Outcome;
import dev.headroom.OutcomeUnknownException;
import dev.headroom.spring.Ending.Fate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A call on its own that has work or a writer. When it ends, the runs of its last attempt get its
 * result, and those of earlier attempts are discarded.
 */
final class WriterCall implements CallListener {
  final CallerContext context;
  final Resources.Found resources;
  final List<CallersSession.Watch> sessions = Resources.watchCallersSessions();
  final Map<JpaUnit, InheritedScope> scopes = new HashMap<>(2);
  private final Runnable afterEnd;
  private final List<List<Ending>> attempts = new ArrayList<>(1);
  private boolean ended;

  WriterCall(CallerContext context, Resources.Found resources, Runnable afterEnd) {
    this.context = context;
    this.resources = resources;
    this.afterEnd = afterEnd;
    for (JpaUnit unit : resources.units()) {
      scopes.put(unit, unit.scopeOfThisThread());
    }
  }

  synchronized void attempted(List<Ending> runs) {
    if (ended) {
      runs.forEach(run -> run.callEnded(Fate.DISCARDED));
    } else {
      attempts.add(runs);
    }
  }

  @Override
  public void onOutcome(Outcome outcome) {
    end(outcome.replayed() ? Fate.DISCARDED : Fate.COMMITTED);
  }

  @Override
  public void onFailure(Throwable failure) {
    end(failure instanceof OutcomeUnknownException ? Fate.UNKNOWN : Fate.ROLLED_BACK);
  }

  void end(Fate fate) {
    synchronized (this) {
      ended = true;
    }
    try {
      for (CallersSession.Watch session : sessions) {
        session.callEnded();
      }
      // Skip the attempts that another call's failure ended before this call's code ran.
      int last = attempts.size() - 1;
      while (last > 0 && attempts.get(last).stream().noneMatch(Ending::hasBegun)) {
        last--;
      }
      for (int i = 0; i < attempts.size(); i++) {
        for (Ending run : attempts.get(i)) {
          run.callEnded(i == last ? fate : Fate.DISCARDED);
        }
      }
    } finally {
      afterEnd.run();
    }
  }
}
