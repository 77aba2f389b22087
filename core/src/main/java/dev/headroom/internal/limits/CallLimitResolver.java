package dev.headroom.internal.limits;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Definition;
import dev.headroom.internal.model.ResolvedLimit;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.LimitResolver;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one call knows of limits, and how it finds out more. */
public final class CallLimitResolver implements LimitResolver {
  /**
   * An answer that is used this often near its end is refreshed ahead, so that nobody waits for it.
   */
  private static final int BUSY = 24;

  private final LimitFunctions functions;
  private final String tenant;
  private final long startedNanos;
  private final boolean namesItsKeys;

  /** Answers that may rest on what the caller's transaction has not committed. */
  private @Nullable Map<CounterId, LimitFunctions.CachedLimit> own;

  /**
   * Answers that it has waited for. A large call needs more of them than the cache has room for.
   */
  private volatile @Nullable Map<CounterId, LimitFunctions.CachedLimit> awaited;

  private @Nullable Map<LimitFunctions.Key, CompletableFuture<Boolean>> opened;

  public CallLimitResolver(LimitFunctions functions, String tenant, long startedNanos) {
    this(functions, tenant, startedNanos, true);
  }

  /** Returns those of a listing, which tries one limit on keys that may have another. */
  public static CallLimitResolver ofListing(LimitFunctions functions, String tenant) {
    return new CallLimitResolver(functions, tenant, System.nanoTime(), false);
  }

  private CallLimitResolver(
      LimitFunctions functions, String tenant, long startedNanos, boolean namesItsKeys) {
    this.namesItsKeys = namesItsKeys;
    this.functions = functions;
    this.tenant = tenant;
    this.startedNanos = startedNanos;
  }

  @Override
  public DefinedCounter define(DefinedCounter counter) {
    if (counter.definition().amount() == Definition.Implied.UNKNOWN) {
      return functions.definitions.define(tenant, counter);
    }
    if (namesItsKeys && !counter.isStock()) {
      functions.definitions.remember(tenant, counter);
    }
    return counter;
  }

  @Override
  public ResolvedLimit resolved(CallLine item, long now) {
    Definition definition = item.counter().definition();
    if (item.counter().given() != null || definition.amount() instanceof Definition.Implied) {
      return new ResolvedLimit(definition, CounterRow.Source.GIVEN, item.counter().given());
    }
    if (definition.amount() instanceof Definition.Constant constant) {
      return new ResolvedLimit(definition, CounterRow.Source.CONSTANT, constant.limit());
    }
    LimitFunctions.CachedLimit answer = answerFor(item);
    boolean asked = isAsked(answer);
    RuntimeException failure = asked ? answer.thrown() : null;
    if (definition.isFixedPerWindow()) {
      return new ResolvedLimit(
          definition,
          CounterRow.Source.FUNCTION,
          asked && answer.answered() ? answer.amount() : null,
          answer.at(),
          !asked,
          failure);
    }
    long age = Math.abs(now - answer.at());
    boolean fresh = answer.amount() != null && age < definition.refreshMicros();

    return new ResolvedLimit(
        definition,
        CounterRow.Source.FUNCTION,
        answer.amount(),
        answer.at(),
        !(asked || fresh),
        failure);
  }

  /**
   * Counts a use of each item's answer, and asks ahead for those that are busy and near their end.
   */
  public void use(List<CallLine> items, long now) {
    for (CallLine item : items) {
      Definition definition = item.counter().definition();
      if (definition.amount() instanceof Definition.Lookup
          && item.counter().given() == null
          && !definition.isFixedPerWindow()) {
        LimitFunctions.CachedLimit answer = answerFor(item);
        if (answer.amount() != null
            && now - answer.at() < definition.refreshMicros()
            && isNearItsEnd(item, answer.at(), now)
            && answer.uses().incrementAndGet() == BUSY) {
          refreshAhead(item);
        }
      }
    }
  }

  @Override
  public @Nullable Duration retention() {
    return functions.settings.retention();
  }

  public static boolean isNearItsEnd(CallLine item, long answeredAt, long now) {
    return now - answeredAt > item.counter().definition().refreshMicros() / 4 * 3;
  }

  /** Asks for the next answer while the last one is still in use. */
  public void refreshAhead(CallLine item) {
    functions.ask(new Decision.Question(item, true), null, null);
  }

  private LimitFunctions.CachedLimit answerFor(CallLine item) {
    LimitFunctions.CachedLimit answer = own == null ? null : own.get(item.id());
    if (answer != null) {
      return answer;
    }
    LimitFunctions.CachedLimit known = functions.known(LimitFunctions.Key.of(item));
    Map<CounterId, LimitFunctions.CachedLimit> kept = awaited;
    return kept != null && known.settledNanos() == 0 ? kept.getOrDefault(item.id(), known) : known;
  }

  private CompletableFuture<Void> await(
      Decision.Question question,
      @Nullable Executor caller,
      @Nullable Consumer<LimitFunctions.CachedLimit> onlyFor) {
    Map<CounterId, LimitFunctions.CachedLimit> kept =
        requireNonNullElseGet(awaited, ConcurrentHashMap::new);
    awaited = kept;
    return functions
        .ask(question, question.isRefresh() ? null : caller, onlyFor)
        .thenAccept(answer -> kept.put(question.item().id(), answer));
  }

  private boolean isAsked(LimitFunctions.CachedLimit answer) {
    return answer.isResting()
        || (answer.settledNanos() != 0 && answer.settledNanos() - startedNanos >= 0);
  }

  /** Returns whether all of these functions have answered at once, or have never run. */
  public boolean areQuick(List<Decision.Question> questions) {
    return questions.stream().allMatch(question -> functions.isQuick(question.item()));
  }

  /** Notes that nobody should hold a transaction open for these functions. */
  public void areSlow(List<Decision.Question> questions) {
    questions.forEach(question -> functions.markSlow(question.item()));
  }

  /**
   * Asks without waiting, for a call on its own.
   *
   * @param caller the calling thread, if it waits and is in no transaction; a window's first run
   *     goes there
   */
  public CompletableFuture<Void> ask(List<Decision.Question> questions, @Nullable Executor caller) {
    return CompletableFuture.allOf(
        questions.stream()
            .map(question -> await(question, caller, null))
            .toArray(CompletableFuture<?>[]::new));
  }

  /** Asks and waits, for a read or a joined call. */
  public void askAndWait(Decision.Question question, boolean inTransaction) {
    if (!inTransaction) {
      await(question, Runnable::run, null).join();
      return;
    }
    Map<CounterId, LimitFunctions.CachedLimit> answers =
        requireNonNullElse(own, new ConcurrentHashMap<>());
    own = answers;
    if (question.isRefresh()) {
      await(question, null, answer -> answers.put(question.item().id(), answer)).join();
    } else {
      answers.put(question.item().id(), functions.run(question.item()));
    }
  }

  /**
   * As {@link #askAndWait} in a transaction, unless another joined write has asked about the same
   * window. This one then waits for that call, and will find the amount in the row if it commits.
   */
  public void askOrFollow(Decision.Question question) {
    LimitFunctions.Key key = LimitFunctions.Key.of(question.item());
    CompletableFuture<Boolean> mine = new CompletableFuture<>();
    CompletableFuture<Boolean> first = functions.opening.putIfAbsent(key, mine);
    if (first == null) {
      opened = requireNonNullElse(opened, new HashMap<>());
      opened.put(key, mine);
    } else if (first
        .copy()
        .completeOnTimeout(false, functions.patienceFor(key), TimeUnit.NANOSECONDS)
        .join()) {
      return;
    }
    if (!isAsked(functions.known(key))) {
      askAndWait(question, true);
    }
  }

  /** Lets go the calls that follow this one. */
  public void end() {
    if (opened != null) {
      opened.forEach(
          (key, followed) -> {
            functions.opening.remove(key);
            followed.complete(true);
          });
    }
  }
}
