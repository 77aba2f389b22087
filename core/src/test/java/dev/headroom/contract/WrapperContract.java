package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Demand;
import dev.headroom.Headroom;
import dev.headroom.Outcome;
import dev.headroom.RequestRecord;
import dev.headroom.Write;
import dev.headroom.Writes;
import dev.headroom.spi.ForwardingHeadroom;
import dev.headroom.spi.StoreWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** No view gets round a {@link ForwardingHeadroom}, and no wrapper loses what a view adds. */
abstract class WrapperContract extends Topic {
  private final List<String> seen = new ArrayList<>();

  WrapperContract(Way way) {
    super(way);
  }

  private class Plain extends ForwardingHeadroom {
    @Override
    protected Headroom delegate() {
      return headroom;
    }
  }

  private Headroom watching(Headroom inner) {
    return new ForwardingHeadroom() {
      @Override
      protected Headroom delegate() {
        return inner;
      }

      @Override
      protected <R> R intercept(Write write, Writes<R> next) {
        seen.add(write.tenant().orElse("-") + " " + write.requestId() + " " + write.lines().size());
        return next.submit(write);
      }
    };
  }

  @Test
  void everyViewKeepsTheWrapperInAnyOrder() {
    Headroom wrapper = watching(headroom);

    applied(wrapper.deduct("a", DAILY.line(1)));
    applied(wrapper.note("n").deduct("b", DAILY.line(1)));
    applied(wrapper.async().consume(DAILY.line(1)).join());
    applied(wrapper.tenant("t").note("n").reserve("c", TTL, DAILY.line(2)));
    applied(wrapper.note("n").tenant("other").tenant("t").deduct("d", DAILY.line(2)));
    applied(wrapper.tenant("t").async().note("n").deduct("e", DAILY.line(2)).join());
    applied(wrapper.note("n").tenant("t").async().confirm("c").join());
    wrapper.tenant("t").importStock("f", List.of(SHOES.line(1)), had -> {}, done -> {});

    assertThat(seen)
        .containsExactly("- a 1", "- b 1", "-  1", "t c 1", "t d 1", "t e 1", "t c 0", "t f#0.0 0");
    assertUsed(DAILY, 3);
    assertThat(wrapper.tenant("t").balance(DAILY).used()).isEqualTo(n(6));
    List.of("c", "d", "e").forEach(id -> assertNoted("t", id));
  }

  @Test
  void theViewOnItsOwnKeepsTheWrapperAndTheOtherViews() {
    Headroom wrapper = watching(headroom);

    applied(wrapper.tenant("t").note("n").onItsOwn().deduct("a", DAILY.line(1)));
    applied(wrapper.onItsOwn().tenant("t").async().note("n").deduct("b", DAILY.line(1)).join());

    assertThat(seen).containsExactly("t a 1", "t b 1");
    assertThat(wrapper.onItsOwn().tenant("t").balance(DAILY).used()).isEqualTo(n(2));
    List.of("a", "b").forEach(id -> assertNoted("t", id));
  }

  @Test
  void aWrapperRoundAWrapperKeepsBoth() {
    Headroom twice = watching(watching(headroom).tenant("inner"));

    applied(twice.note("n").deduct("a", DAILY.line(1)));
    applied(twice.tenant("t").note("n").async().deduct("b", DAILY.line(1)).join());

    assertThat(seen).containsExactly("- a 1", "inner a 1", "t b 1", "t b 1");
    assertNoted("inner", "a");
    assertNoted("t", "b");
  }

  @Test
  void aTenantsReadsAndErasuresGoThroughTheWrapper() {
    Headroom tenant =
        new Plain() {
          @Override
          protected <T> T write(Function<Headroom, T> call) {
            seen.add("write");
            return super.write(call);
          }

          @Override
          protected <T> T read(Function<Headroom, T> call) {
            seen.add("read");
            return super.read(call);
          }
        }.tenant("t");

    applied(tenant.async().deduct("a", DAILY.line(1)).join());
    assertThat(tenant.note("n").balance(DAILY).used()).isEqualTo(n(1));
    assertThat(tenant.forget(DAILY)).isPositive();

    assertThat(seen).containsExactly("write", "read", "write");
  }

  @Test
  void erasingIsRefusedOnAViewWhoseWriterItWouldNotRun() {
    applied(headroom.deduct("a", DAILY.line(1)));
    Headroom writing = headroom.with(new StoreWriter<String>() {}, "order");

    for (Headroom view :
        List.of(
            writing,
            writing.note("n"),
            writing.tenant("t"),
            writing.onItsOwn(),
            watching(writing))) {
      assertThatThrownBy(() -> view.forget(DAILY))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("no writer or work");
    }

    assertUsed(DAILY, 1);
  }

  @Test
  void aWriteThatIsHandedStraightToTheDelegateKeepsItsTenantAndNote() {
    Headroom wrapper =
        new Plain() {
          @Override
          public Outcome submit(Write write) {
            seen.add(write.requestId());
            return delegate().note("older").submit(write);
          }
        };

    applied(wrapper.tenant("t").note("n").deduct("a", DAILY.line(1)));

    assertThat(seen).containsExactly("a");
    assertNoted("t", "a");
    assertThatIllegalStateException()
        .isThrownBy(wrapper.tenant("t").note("n")::async)
        .withMessageContainingAll("submit", "intercept");
  }

  @Test
  void anOverrideThatAViewWouldSkipIsRefused() {
    class Deducting extends Plain {
      @Override
      public Outcome deduct(String requestId, List<? extends Demand> lines) {
        return delegate().deduct(requestId, lines);
      }
    }
    Headroom reading =
        new Plain() {
          @Override
          public Map<Counter, Balance> balances(Collection<Counter> counters) {
            seen.add("balances");
            return super.balances(counters);
          }
        };

    assertThatIllegalStateException()
        .isThrownBy(Deducting::new)
        .withMessageContainingAll("deduct", "intercept");
    assertThatIllegalStateException()
        .isThrownBy(() -> reading.tenant("t"))
        .withMessageContainingAll("balances", "read");
    assertThat(reading.note("n").balance(DAILY).used()).isZero();
    assertThat(seen).containsExactly("balances");
  }

  private void assertNoted(String tenant, String id) {
    assertThat(headroom.tenant(tenant).request(id).flatMap(RequestRecord::note)).contains("n");
  }
}
