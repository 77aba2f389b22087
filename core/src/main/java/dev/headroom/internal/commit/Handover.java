package dev.headroom.internal.commit;

import static java.util.Objects.requireNonNullElseGet;

import dev.headroom.CallListener;
import dev.headroom.Outcome;
import dev.headroom.internal.InWriter;
import dev.headroom.internal.plan.Attachment;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Outcomes;
import dev.headroom.internal.plan.Plan;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import dev.headroom.spi.StoreWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A call that has writers, and the verdict that is passed to them. */
public final class Handover {
  /** A writer threw. The cause is what it threw. */
  public static final class Failed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private Failed(@Nullable Throwable thrown) {
      super("The writer failed: " + thrown, thrown);
    }
  }

  final Command command;
  private volatile Decision.Decided answer;
  private volatile @Nullable Outcome seen;

  private Handover(Command command, Decision.Decided answer) {
    this.command = command;
    this.answer = answer;
  }

  /** Returns one for each call that has a writer and has just got its first verdict. */
  public static List<Handover> of(List<Command> commands, Plan plan) {
    List<Handover> handovers = new ArrayList<>(0);
    for (int i = 0; i < commands.size(); i++) {
      if (!commands.get(i).attachments().isEmpty()
          && plan.decisions().get(i) instanceof Decision.Decided answer
          && !answer.replayed()) {
        handovers.add(new Handover(commands.get(i), answer));
      }
    }
    return handovers;
  }

  /** Runs each of the calls' writers once, in the order of their first calls. */
  public static void run(
      StoreTransaction tx, List<Handover> calls, Duration limit, boolean undoable) {
    Map<StoreWriter<?>, List<StoreWriter.Decided>> byWriter = new LinkedHashMap<>();
    for (Handover call : calls) {
      for (Attachment attached : call.command.attachments()) {
        byWriter
            .computeIfAbsent(attached.writer(), writer -> new ArrayList<>())
            .add(new Handed(call, attached.value()));
      }
    }
    try {
      if (!byWriter.isEmpty()) {
        InWriter.during(() -> tx.runWriters(byWriter, limit, undoable));
      }
    } catch (StoreException e) {
      throw e.kind() == StoreException.Kind.OTHER ? new Failed(e.getCause()) : e;
    }
  }

  /**
   * Returns whether a writer has looked at the whole outcome, so that its rows may depend on it.
   */
  boolean wasRead() {
    return seen != null;
  }

  boolean isApplied() {
    return answer.verdict().isApplied();
  }

  /**
   * Switches to the verdict of a later plan, which a callback after the commit will see. Returns
   * whether all that the writers have read is still true.
   */
  boolean become(Handover later) {
    if (!command.equals(later.command) || isApplied() != later.isApplied()) {
      return false;
    }
    answer = later.answer;
    return seen == null || Outcomes.of(answer, command).equals(seen);
  }

  private record Handed(Handover call, Object value) implements StoreWriter.Decided {
    @Override
    public String requestId() {
      return call.command.nameText();
    }

    @Override
    public boolean isApplied() {
      return call.isApplied();
    }

    @Override
    public CallListener host() {
      return call.command.host();
    }

    @Override
    public Outcome outcome() {
      Outcome outcome =
          requireNonNullElseGet(call.seen, () -> Outcomes.of(call.answer, call.command));
      call.seen = outcome;
      return outcome;
    }
  }
}
