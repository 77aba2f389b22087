package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Stock;
import dev.headroom.StoreHeadroom;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** In memory nothing undoes a caller's work, so it runs once. */
class WorkInMemoryTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");

  @AutoClose private final StoreHeadroom headroom = Headroom.inMemory();
  private final List<Object> done = new CopyOnWriteArrayList<>();

  @BeforeEach
  void stock() {
    headroom.restock("delivery", SHOES.line(50)).orThrow();
  }

  @Test
  void runsForTheFirstVerdictOnly() {
    Headroom noting =
        headroom.onItsOwn().with(() -> done.add("sold"), rejection -> done.add(rejection.reason()));

    for (int i = 0; i < 2; i++) {
      assertThat(noting.deduct("a", SHOES.line(50)).isApplied()).isTrue();
      assertThat(noting.deduct("b", SHOES.line(1)).isApplied()).isFalse();
    }

    assertThat(done).containsExactly("sold", Reason.INSUFFICIENT);
  }

  @Test
  void runsOnceBesideWorkThatThrows() {
    List<CompletableFuture<Outcome>> answers =
        IntStream.range(0, 200)
            .mapToObj(
                i ->
                    headroom
                        .async()
                        .with(() -> done.add(i / (i % 2)))
                        .deduct("order" + i, SHOES.line(1)))
            .toList();
    answers.forEach(answer -> answer.exceptionally(failure -> null).join());

    assertThat(done).isEqualTo(IntStream.range(0, 50).mapToObj(i -> 2 * i + 1).toList());
    assertThatThrownBy(answers.get(0)::join)
        .cause()
        .isInstanceOf(NotAppliedException.class)
        .hasCauseInstanceOf(ArithmeticException.class);
    assertThat(headroom.request("order0")).isEmpty();
  }

  @Test
  void mayReadWhileManyOtherReadsWaitForItsTransaction() throws InterruptedException {
    List<Thread> readers =
        Stream.generate(() -> new Thread(() -> done.add(headroom.balance(SHOES))))
            .limit(20)
            .toList();
    Runnable work =
        () -> {
          readers.forEach(Thread::start);
          while (readers.stream().anyMatch(reader -> LockSupport.getBlocker(reader) == null)) {
            Thread.onSpinWait();
          }
          done.add(headroom.balance(SHOES));
        };

    headroom.with(work).deduct("a", SHOES.line(1)).orThrow();

    for (Thread reader : readers) {
      reader.join();
    }
    assertThat(done).hasSize(21);
  }

  @Test
  void mayReadAndMustNotWrite() {
    headroom.with(() -> done.add(headroom.balance(SHOES))).deduct("a", SHOES.line(1)).orThrow();

    assertThat(done).hasSize(1);
    assertThatThrownBy(
            () -> headroom.with(() -> headroom.cancel("a").orThrow()).deduct("b", SHOES.line(1)))
        .hasMessageContaining("must not call Headroom's writes");
  }
}
