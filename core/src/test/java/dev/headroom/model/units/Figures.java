package dev.headroom.model.units;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HistoryEntry;
import dev.headroom.Line;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.RequestRecord;
import dev.headroom.RequestState;
import dev.headroom.Shortfall;
import dev.headroom.StockLevel;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Compares each figure that Headroom returns with the units that the {@link Shop} counts. */
final class Figures {
  private final Shop shop;
  private final Catalog catalog;

  Figures(Shop shop, Catalog catalog) {
    this.shop = shop;
    this.catalog = catalog;
  }

  /** Makes every kind of read of the goods' current piles. */
  void compareReads(Headroom headroom, List<Goods> goods) {
    List<Counter> counters = goods.stream().map(catalog::counter).toList();
    Map<Counter, Balance> balances = headroom.balances(counters);
    Map<Counter, StockLevel> levels = headroom.levels(counters);
    List<Line> allThatIsFree = new ArrayList<>();
    List<Line> oneMore = new ArrayList<>();
    List<Shortfall> shortByOne = new ArrayList<>();
    for (Goods each : goods) {
      Counter counter = catalog.counter(each);
      Place place = shop.today(each);
      Pile pile = shop.pileAsGranted(place);
      compare("balance", headroom.balance(counter), place, pile);
      compare("balances", balances.get(counter), place, pile);
      StockLevel level = levels.get(counter);
      compare("level", level.balance(), place, pile);
      assertThat(level.held())
          .as("held of %s", place)
          .isEqualTo(BigDecimal.valueOf(shop.held(place)));
      assertThat(level.onHand())
          .as("onHand of %s, %s", place, pile)
          .isEqualTo(BigDecimal.valueOf(pile.lying()));
      long free = shop.free(place, pile);
      allThatIsFree.add(counter.line(free));
      oneMore.add(counter.line(free + 1));
      shortByOne.add(shortfall(place, pile, free + 1));
    }
    assertThat(headroom.check(allThatIsFree)).as("check of what is free").isEmpty();
    assertThat(headroom.check(oneMore))
        .as("check of one more")
        .containsExactlyInAnyOrderElementsOf(shortByOne);
  }

  void compareLookUp(Headroom headroom, Order order) {
    RequestRecord record = headroom.request(order.id()).orElseThrow();
    boolean holds = order.holdsAt(shop.now());
    boolean lapsed = order.state() == RequestState.HELD && !holds;
    List<Line> has = holds || order.isSold() ? catalog.lines(order.units()) : List.of();
    assertThat(record.state())
        .as("state of %s", order)
        .isEqualTo(lapsed ? RequestState.EXPIRED : order.state());
    assertThat(record.standing())
        .as("standing of %s", order)
        .containsExactlyInAnyOrderElementsOf(
            has.stream().filter(line -> line.amount().signum() > 0).toList());
    assertThat(record.outcome()).as("first verdict of %s", order).isEqualTo(order.first());
  }

  /**
   * Returns the comparison of a write that moves units from these places. Call it before they move.
   */
  Consumer<Outcome> movementsFrom(Headroom headroom, Set<Place> places) {
    Map<Place, Long> suppliedBefore = new HashMap<>();
    Map<Place, Long> goneBefore = new HashMap<>();
    for (Place place : places) {
      suppliedBefore.put(place, supplied(shop.pile(place)));
      goneBefore.put(place, gone(place, shop.pile(place)));
    }
    return outcome -> {
      assertThat(outcome).as("verdict").isInstanceOf(Outcome.Applied.class);
      assertThat(outcome.orThrow())
          .returns(false, Outcome::replayed)
          .returns(false, Outcome.Applied::early);
      List<Movement> rest = new ArrayList<>(outcome.orThrow().movements());
      for (Place place : places) {
        Counter counter = catalog.counter(place.goods());
        Pile pile = shop.pile(place);
        long taken = gone(place, pile) - goneBefore.get(place);
        long added = supplied(pile) - suppliedBefore.get(place);
        Optional<Movement> reported =
            rest.stream().filter(m -> m.counter().equals(counter)).findFirst();
        if (taken != 0 || added != 0) {
          assertThat(reported).as("movement of %s", place).isPresent();
        }
        reported.ifPresent(
            movement -> {
              rest.remove(movement);
              assertThat(movement.usedChange())
                  .as("usedChange of %s", place)
                  .isEqualTo(BigDecimal.valueOf(taken));
              assertThat(movement.limitChange())
                  .as("limitChange of %s", place)
                  .isEqualTo(BigDecimal.valueOf(added));
              compare("movement", movement.balance(), place, pile);
              compare("last history entry", lastEntry(headroom, place).balance(), place, pile);
            });
      }
      assertThat(rest).as("other movements").isEmpty();
    };
  }

  Shortfall shortfall(Place place, Pile pile, long wanted) {
    return new Shortfall(
        catalog.counter(place.goods()),
        BigDecimal.valueOf(wanted),
        BigDecimal.valueOf(shop.free(place, pile)),
        shop.closingTime(place));
  }

  private HistoryEntry lastEntry(Headroom headroom, Place place) {
    Instant within = shop.closingTime(place).map(end -> end.minusSeconds(1)).orElse(shop.now());
    List<HistoryEntry> history =
        headroom.history(catalog.counter(place.goods()), within, 0, 10_000);
    assertThat(history).as("history of %s", place).isNotEmpty();
    return history.get(history.size() - 1);
  }

  private void compare(String source, Balance balance, Place place, Pile pile) {
    long held = shop.held(place);
    String of = "%s of %s, %s, %s held".formatted(source, place, pile, held);
    assertThat(balance.limit()).as("limit in %s", of).isEqualTo(BigDecimal.valueOf(supplied(pile)));
    assertThat(balance.used())
        .as("used in %s", of)
        .isEqualTo(BigDecimal.valueOf(gone(place, pile)));
    assertThat(balance.available())
        .as("available in %s", of)
        .isEqualTo(BigDecimal.valueOf(shop.free(place, pile)));
    assertThat(balance.overdrawn())
        .as("overdrawn in %s", of)
        .isEqualTo(BigDecimal.valueOf(Math.max(0, held - pile.lying())));
    assertThat(balance.resetsAt()).as("resetsAt in %s", of).isEqualTo(shop.closingTime(place));
  }

  private static long supplied(Pile pile) {
    return pile.received() - pile.lost();
  }

  /** Returns the units that customers have, or that are set aside for them. */
  private long gone(Place place, Pile pile) {
    return pile.sold() - pile.givenBack() + shop.held(place);
  }
}
