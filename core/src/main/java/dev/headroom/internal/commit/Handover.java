package dev.headroom.internal.commit;

import static java.util.Objects.requireNonNullElseGet;

import dev.headroom.Outcome;
import dev.headroom.internal.plan.Attachment;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Outcomes;
import dev.headroom.internal.plan.Plan;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import dev.headroom.spi.StoreWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One writer, and the calls of a plan that it is given: those that have just got their first
 * verdict.
 */
public final class Handover {

  /** The writer threw. The cause is what it threw. */
  public static final class Failed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private Failed(@Nullable Throwable thrown) {
      super("The writer failed: " + thrown, thrown);
    }
  }

  private static final ThreadLocal<Boolean> IN_WRITER = ThreadLocal.withInitial(() -> false);

  private final StoreWriter<?> writer;
  private final List<Handed> calls = new ArrayList<>();

  private Handover(StoreWriter<?> writer) {
    this.writer = writer;
  }

  /** Returns one for each writer that has something to do, in the order of their first calls. */
  public static List<Handover> of(List<Command> commands, Plan plan) {
    Map<StoreWriter<?>, Handover> byWriter = new LinkedHashMap<>();
    for (int i = 0; i < commands.size(); i++) {
      Command command = commands.get(i);
      if (!command.attachments().isEmpty()
          && plan.decisions().get(i) instanceof Decision.Answer answer
          && !answer.replayed()) {
        for (Attachment attached : command.attachments()) {
          byWriter
              .computeIfAbsent(attached.writer(), Handover::new)
              .calls
              .add(new Handed(command, attached.value(), answer));
        }
      }
    }
    return List.copyOf(byWriter.values());
  }

  /** A writer's own write would wait for the transaction that waits for the writer. */
  public static void refuseInWriter() {
    if (IN_WRITER.get()) {
      throw new IllegalStateException(
          "A writer must not call Headroom's writes. Nothing was changed");
    }
  }

  public StoreWriter<?> writer() {
    return writer;
  }

  public int size() {
    return calls.size();
  }

  public void run(StoreTransaction tx) {
    IN_WRITER.set(true);
    try {
      tx.runWriter(writer, calls);
    } catch (StoreException e) {
      throw e.kind() == StoreException.Kind.OTHER ? new Failed(e.getCause()) : e;
    } finally {
      IN_WRITER.set(false);
    }
  }

  /**
   * Returns whether all that writers were told ahead of a plan, and looked at, is true of that
   * plan. Whoever looks later, as a callback after the commit may, sees that plan.
   */
  public static boolean settle(List<Handover> ahead, List<Handover> actual) {
    List<Handed> told = ahead.stream().flatMap(each -> each.calls.stream()).toList();
    List<Handed> truth = actual.stream().flatMap(each -> each.calls.stream()).toList();
    return told.size() == truth.size()
        && IntStream.range(0, told.size()).allMatch(i -> told.get(i).become(truth.get(i)));
  }

  private static final class Handed implements StoreWriter.Decided {
    private final Command command;
    private final Object value;
    private volatile Decision.Answer answer;
    private volatile @Nullable Outcome seen;

    Handed(Command command, Object value, Decision.Answer answer) {
      this.command = command;
      this.value = value;
      this.answer = answer;
    }

    @Override
    public String requestId() {
      return command.nameText();
    }

    @Override
    public Object value() {
      return value;
    }

    @Override
    public boolean isApplied() {
      return answer.verdict().isApplied();
    }

    @Override
    public Outcome outcome() {
      Outcome outcome = requireNonNullElseGet(seen, () -> Outcomes.of(answer, command));
      seen = outcome;
      return outcome;
    }

    boolean become(Handed actual) {
      if (!command.equals(actual.command) || isApplied() != actual.isApplied()) {
        return false;
      }
      answer = actual.answer;
      return seen == null || actual.outcome().equals(seen);
    }
  }
}
