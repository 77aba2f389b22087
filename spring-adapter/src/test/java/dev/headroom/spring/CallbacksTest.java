package dev.headroom.spring;

import static dev.headroom.spring.Shop.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.support.TransactionSynchronization.STATUS_COMMITTED;
import static org.springframework.transaction.support.TransactionSynchronization.STATUS_ROLLED_BACK;
import static org.springframework.web.context.request.RequestAttributes.SCOPE_REQUEST;

import dev.headroom.Counter;
import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.jdbi.JdbiHeadroom;
import io.micrometer.context.ContextRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.MDC;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.target.EmptyTargetSource;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.transaction.support.SimpleTransactionScope;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** Callbacks hear their call's final fate once, in the caller's context. */
class CallbacksTest {
  private static final ThreadLocal<String> REGION = new ThreadLocal<>();

  @AutoClose private static final Shop shop = new Shop(App.onNewDatabase());

  private final Counter item = shop.itemWith(100);
  private final List<Object> heard = new CopyOnWriteArrayList<>();

  /** The two ways to put code in the shared commit. */
  enum Way {
    WORK,
    WRITER;

    List<CompletableFuture<Outcome>> together(Counter item, int calls, IntConsumer code) {
      BatchWriter<Integer> writer =
          (connection, applied) -> applied.forEach(call -> code.accept(call.value()));
      return Batches.together(
          shop,
          item,
          calls,
          i ->
              (this == WORK
                      ? shop.headroom.with(() -> code.accept(i))
                      : shop.headroom.with(writer, i))
                  .async()
                  .deduct(id(), item.line(1)));
    }
  }

  @ParameterizedTest
  @EnumSource
  void oneThatThrowsDropsNoOther(Way way) {
    List<CompletableFuture<Outcome>> answers =
        way.together(
            item,
            40,
            i ->
                afterCommit(
                    () -> {
                      if (i == 9) {
                        throw new AssertionError("the broker is down");
                      }
                      heard.add(i);
                    }));

    assertThat(answers).allMatch(answer -> answer.join().isApplied());
    assertThat(heard).hasSize(39).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @EnumSource
  void noneHearsOfADiscardedAttempt(Way way) {
    String taken = id();
    shop.addNote(taken);

    way.together(
        item,
        12,
        i -> {
          afterCompletion(status -> heard.add(Map.entry(i, status)));
          shop.addNote(i == 8 ? taken : id());
        });

    assertThat(heard)
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 12)
                .mapToObj(i -> Map.entry(i, i == 8 ? STATUS_ROLLED_BACK : STATUS_COMMITTED))
                .toList());
  }

  @Test
  void workThatRanForNothingIsNotHeardOf() {
    AtomicInteger runs = new AtomicInteger();
    try (JdbiHeadroom other =
        JdbiHeadroom.builder(shop.context.getBean(DataSource.class)).build()) {
      other.deduct(id(), item.line(100)).orThrow();
    }

    Outcome outcome =
        shop.headroom
            .with(
                () -> {
                  runs.incrementAndGet();
                  afterCompletion(heard::add);
                })
            .deduct(id(), item.line(1));

    assertThat(outcome.isApplied()).isFalse();
    assertThat(runs).hasPositiveValue();
    assertThat(heard).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aTransactionsScopeIsDestroyedAfterEveryAttempt(Way way) {
    SimpleTransactionScope scope = new SimpleTransactionScope();
    AtomicInteger made = new AtomicInteger();

    way.together(
        item,
        12,
        i -> {
          scope.get(
              "messages",
              () -> {
                scope.registerDestructionCallback("messages", () -> heard.add(i));
                return made.incrementAndGet();
              });
          assertThat(i).isNotEqualTo(8);
        });

    assertThat(heard).hasSize(made.get()).hasSizeGreaterThan(2);
  }

  @Test
  void theyHaveRunWhenABlockingCallReturnsOrThrows() {
    shop.headroom.with(() -> afterCompletion(heard::add)).deduct(id(), item.line(1)).orThrow();
    assertThat(heard).containsExactly(STATUS_COMMITTED);

    Runnable failing =
        () -> {
          afterCompletion(heard::add);
          throw new IllegalArgumentException();
        };
    assertThatThrownBy(() -> shop.headroom.with(failing).deduct(id(), item.line(1)))
        .isInstanceOf(NotAppliedException.class);
    assertThat(heard).containsExactly(STATUS_COMMITTED, STATUS_ROLLED_BACK);
  }

  @ParameterizedTest
  @EnumSource
  void codeAndCallbacksHaveTheCallersClassLoader(Way way) throws Exception {
    Thread caller = Thread.currentThread();
    ClassLoader before = caller.getContextClassLoader();
    Runnable look = () -> heard.add(Thread.currentThread().getContextClassLoader());
    try (URLClassLoader loader = new URLClassLoader(new URL[0], before)) {
      caller.setContextClassLoader(loader);
      way.together(
          item,
          3,
          i -> {
            look.run();
            afterCommit(look);
          });

      assertThat(heard).hasSizeGreaterThanOrEqualTo(6).containsOnly(loader);
    } finally {
      caller.setContextClassLoader(before);
    }
  }

  @Test
  void workAndCallbacksHaveTheirOwnCallersMdcAndTrace() {
    ObservationRegistry traces = shop.context.getBean(ObservationRegistry.class);
    List<Object> expected = new CopyOnWriteArrayList<>();
    Runnable work = () -> afterCommitAndNow(() -> heard.add(logContext()));

    Batches.together(
        shop,
        item,
        4,
        i -> {
          try (MDC.MDCCloseable unused = MDC.putCloseable("user", "u" + i)) {
            return Observation.createNotStarted("checkout", traces)
                .observe(
                    () -> {
                      assertThat(MDC.get("traceId")).isNotNull();
                      expected.add(logContext());
                      return shop.headroom.async().with(work).deduct(id(), item.line(1));
                    });
          }
        });

    assertThat(heard).hasSizeGreaterThanOrEqualTo(8).containsOnly(expected.toArray());
  }

  @Test
  void workHasTheCallersLocaleRequestAndRegisteredThreadLocals() {
    ContextRegistry.getInstance().registerThreadLocalAccessor("region", REGION);
    RequestAttributes request =
        ProxyFactory.getProxy(RequestAttributes.class, EmptyTargetSource.INSTANCE);
    REGION.set("north");
    LocaleContextHolder.setLocale(Locale.KOREA);
    RequestContextHolder.setRequestAttributes(request);
    try {
      Runnable work =
          () -> {
            assertThat(REGION.get()).isEqualTo("north");
            assertThat(LocaleContextHolder.getLocale()).isEqualTo(Locale.KOREA);
            assertThat(RequestContextHolder.getRequestAttributes()).isSameAs(request);
            heard.add(true);
          };
      shop.headroom.with(work).deduct(id(), item.line(1)).orThrow();

      assertThat(heard).containsOnly(true);
    } finally {
      REGION.remove();
      LocaleContextHolder.resetLocaleContext();
      RequestContextHolder.resetRequestAttributes();
      ContextRegistry.getInstance().removeThreadLocalAccessor("region");
    }
  }

  @Test
  void aRequestScopedBeanOfTheWorkEndsWithTheCallersRequest() {
    ServletRequestAttributes request = new ServletRequestAttributes(new MockHttpServletRequest());
    Runnable work =
        () ->
            RequestContextHolder.currentRequestAttributes()
                .registerDestructionCallback("bean", () -> heard.add("closed"), SCOPE_REQUEST);
    RequestContextHolder.setRequestAttributes(request);
    try {
      shop.headroom.with(work).deduct(id(), item.line(1)).orThrow();

      assertThat(RequestContextHolder.getRequestAttributes()).isSameAs(request);
    } finally {
      RequestContextHolder.resetRequestAttributes();
    }
    request.requestCompleted();

    assertThat(heard).containsExactly("closed");
  }

  @Test
  void asynchronousWorkCanReadARequestWhoseControllerHasReturned() {
    Runnable work =
        () ->
            heard.add(
                RequestContextHolder.currentRequestAttributes().getAttribute("who", SCOPE_REQUEST));

    Batches.together(
        shop,
        item,
        1,
        i -> {
          ServletRequestAttributes request =
              new ServletRequestAttributes(new MockHttpServletRequest());
          request.setAttribute("who", "ann", SCOPE_REQUEST);
          RequestContextHolder.setRequestAttributes(request);
          try {
            return shop.headroom.async().with(work).deduct(id(), item.line(1));
          } finally {
            RequestContextHolder.resetRequestAttributes();
            request.requestCompleted();
          }
        });

    assertThat(heard).containsOnly("ann");
  }

  @Test
  void aWritersCallbacksHaveNoOneCallersContext() {
    BatchWriter<String> writer =
        (connection, applied) -> afterCommitAndNow(() -> heard.add(logContext()));

    try (MDC.MDCCloseable unused = MDC.putCloseable("user", "ann")) {
      shop.headroom.with(writer, "").deduct(id(), item.line(1)).orThrow();
      assertThat(MDC.get("user")).isEqualTo("ann");
    }

    assertThat(heard).containsOnly("null null");
  }

  private static String logContext() {
    return MDC.get("user") + " " + MDC.get("traceId");
  }

  @Test
  void closeWaitsForThem() {
    CompletableFuture<Boolean> begun = new CompletableFuture<>();
    AtomicBoolean done = new AtomicBoolean();
    Runnable slow =
        () -> {
          begun.complete(true);
          done.set(
              new CompletableFuture<Boolean>()
                  .completeOnTimeout(true, 500, TimeUnit.MILLISECONDS)
                  .join());
        };
    CompletableFuture<Outcome> call;
    try (Shop closing = new Shop(App.embedded())) {
      Counter stocked = closing.itemWith(1);
      call =
          CompletableFuture.supplyAsync(
              () -> closing.headroom.with(() -> afterCommit(slow)).deduct(id(), stocked.line(1)));
      begun.join();
    }

    assertThat(done).isTrue();
    call.join().orThrow();
  }

  private static void afterCommitAndNow(Runnable callback) {
    callback.run();
    afterCommit(callback);
  }

  private static void afterCommit(Runnable callback) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void afterCommit() {
            callback.run();
          }
        });
  }

  private static void afterCompletion(IntConsumer callback) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void afterCompletion(int status) {
            callback.accept(status);
          }
        });
  }
}
