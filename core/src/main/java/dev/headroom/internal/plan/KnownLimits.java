package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.Micros;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.ResolvedLimit;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.RequestId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one call knew of limits just before its batch was planned. The planner gets these values,
 * and never looks at the caches of definitions and results, which other threads change.
 *
 * @param ofLines for the limits among its own lines
 * @param ofTarget for those that a step may move and whose window is not over, keyed by a charge of
 *     0
 * @param retention null if nothing is deleted
 */
public record KnownLimits(
    Map<CounterId, LineLimit> ofLines,
    Map<Charge, LineLimit> ofTarget,
    @Nullable Duration retention) {
  static final KnownLimits NONE = new KnownLimits(Map.of(), Map.of(), null);

  /** A limit in its window, and what is known of its amount. */
  record LineLimit(CallLine item, ResolvedLimit resolved) {}

  /** Returns those of each command, given the stored requests that the commands name. */
  public static List<KnownLimits> of(
      List<Command> commands, Map<RequestId, Request> requests, long now) {
    // A step may also move what an earlier command of the batch has given its target.
    Map<RequestId, List<Charge>> movable = new HashMap<>(0);
    for (Command command : commands) {
      if (command.target() != null) {
        movable.computeIfAbsent(command.target(), id -> chargesOf(requests.get(id)));
      }
    }
    List<KnownLimits> known = new ArrayList<>(commands.size());
    for (Command command : commands) {
      RequestId request = command.target() != null ? command.target() : command.id();
      List<Charge> charges = request == null ? null : movable.get(request);
      if (charges != null) {
        charges.addAll(command.charges());
      }
      Map<CounterId, LineLimit> ofLines = ofLines(command, now);
      Map<Charge, LineLimit> ofTarget =
          charges == null || command.target() == null ? Map.of() : ofTarget(command, charges, now);
      known.add(
          ofLines.isEmpty() && ofTarget.isEmpty()
              ? NONE
              : new KnownLimits(ofLines, ofTarget, command.resolver().retention()));
    }
    return known;
  }

  private static List<Charge> chargesOf(@Nullable Request request) {
    List<Charge> charges = new ArrayList<>();
    if (request != null) {
      charges.addAll(request.charges());
      charges.addAll(request.captured());
    }
    return charges;
  }

  private static Map<CounterId, LineLimit> ofLines(Command command, long now) {
    Map<CounterId, LineLimit> limits = Map.of();
    for (CallLine item : command.items()) {
      if (!item.counter().isStock() && !(command.op() instanceof Sweep)) {
        limits = limits.isEmpty() ? new HashMap<>(2 * command.items().size()) : limits;
        limits.put(item.id(), new LineLimit(item, command.resolver().resolved(item, now)));
      }
    }
    return limits;
  }

  /** A step uses the definition in its own line. Without such a line, it uses the key's newest. */
  private static Map<Charge, LineLimit> ofTarget(Command step, List<Charge> charges, long now) {
    Map<CounterId, DefinedCounter> listed = new HashMap<>();
    for (CallLine item : step.items()) {
      listed.put(item.counter().namesWindow() ? item.id() : item.id().series(), item.counter());
    }
    Map<Charge, LineLimit> limits = new HashMap<>(0);
    for (Charge charge : charges) {
      CounterId id = charge.counter();
      if (!id.isStock() && !limits.containsKey(charge.of(ZERO))) {
        DefinedCounter counter =
            listed.computeIfAbsent(
                charge.named() ? id : id.series(),
                unlisted -> step.resolver().define(DefinedCounter.of(id, charge.named())));
        CallLine item = new CallLine(counter, id.series(), ZERO, null).at(Micros.toInstant(now));
        if (item.id().equals(id) && item.resetsAt() > now) {
          limits.put(charge.of(ZERO), new LineLimit(item, step.resolver().resolved(item, now)));
        }
      }
    }
    return limits;
  }
}
