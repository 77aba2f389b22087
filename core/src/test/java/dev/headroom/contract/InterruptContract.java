package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headroom.NotAppliedException;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A thread that is being stopped takes nothing new, and can still clean up in a finally block. */
abstract class InterruptContract extends Topic {

  InterruptContract(Way way) {
    super(way);
  }

  @BeforeEach
  void holdAndSell() {
    receive(SHOES.line(10));
    applied(headroom.reserve("cart", TTL, SHOES.line(4)));
    applied(headroom.deduct("order", SHOES.line(2)));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "RELEASE, 8",
    "CANCEL, 6",
    "REFUND, 5",
    "SETTLE, 3",
    "CONFIRM, 4",
    "CONFIRM_OR_RETAKE, 4",
    "RESTOCK, 7"
  })
  void aCallThatGivesBackOrRecordsGoesThrough(Operation operation, long available) {
    Outcome outcome =
        interrupted(
            () ->
                switch (operation) {
                  case RELEASE -> headroom.release("cart");
                  case CANCEL -> headroom.cancel("order");
                  case REFUND -> headroom.refund("refund", "order", SHOES.line(1));
                  case SETTLE -> headroom.settle("cart", SHOES.line(5));
                  case CONFIRM -> headroom.confirm("cart");
                  case CONFIRM_OR_RETAKE -> headroom.confirmOrRetake("cart");
                  default -> headroom.restock("more", SHOES.line(3));
                });

    applied(outcome);
    assertAvailable(SHOES, available);
  }

  @Test
  void aCallThatTakesIsNotApplied() {
    assertThat(interrupted(() -> catchThrowable(() -> headroom.deduct("a", SHOES.line(1)))))
        .isInstanceOf(NotAppliedException.class);
    assertThat(interrupted(() -> catchThrowable(() -> headroom.reserve("b", TTL, SHOES.line(1)))))
        .isInstanceOf(NotAppliedException.class);

    assertUsed(SHOES, 6);
  }

  /** Makes the call with the thread's flag set, and asserts that it is still set afterwards. */
  static <T> T interrupted(Supplier<T> call) {
    Thread.currentThread().interrupt();
    try {
      T result = call.get();
      assertThat(Thread.currentThread().isInterrupted()).as("the flag").isTrue();
      return result;
    } finally {
      Thread.interrupted();
    }
  }
}
