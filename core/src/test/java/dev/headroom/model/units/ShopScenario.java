package dev.headroom.model.units;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.Headroom;
import dev.headroom.HeadroomBuilder;
import dev.headroom.Outcome;
import dev.headroom.TransactionRolledBackException;
import dev.headroom.contract.StoreFixture;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Plays one sequence of writes and of events around them on two instances and on the shop. */
final class ShopScenario<H extends Headroom & AutoCloseable> implements AutoCloseable {
  private static final Duration RETENTION = Duration.ofHours(1);

  /** Longer than a function's answer is used. */
  private static final Duration STALE = Duration.ofSeconds(90);

  private static final List<Duration> PAUSES =
      List.of(
          Duration.ofSeconds(30),
          Duration.ofSeconds(30),
          Duration.ofSeconds(30),
          Duration.ofMinutes(1),
          Duration.ofMinutes(2),
          Duration.ofMinutes(2),
          Duration.ofHours(4));

  private final StoreFixture<H> fixture;
  private final Optional<Caller<H>> caller;
  private final Shop shop;
  private final Catalog catalog;
  private final Figures figures;
  private final List<H> instances;
  private final Sheets sheets;
  private final List<String> transcript = new ArrayList<>();
  private int ids;

  /** Without a caller there are no old snapshots and no rollbacks. */
  ShopScenario(StoreFixture<H> fixture, Optional<Caller<H>> caller, List<Goods> range) {
    this.shop = new Shop(range);
    this.catalog = new Catalog(shop);
    this.figures = new Figures(shop, catalog);
    this.sheets = new Sheets(shop, catalog);
    this.fixture = fixture;
    this.caller = caller;
    fixture.empty();
    this.instances = List.of(start(settings -> {}), start(settings -> {}));
  }

  private H start(Consumer<HeadroomBuilder<?>> changes) {
    return fixture.start(
        changes.andThen(
            settings -> settings.clock(shop.clock).sweeper(false).timeout(Duration.ofMinutes(2))));
  }

  /** Plays a step for each seed, so that dropping seeds shrinks a failure. */
  void play(List<Long> seeds) throws Exception {
    try {
      introduceTheDefinitions();
      for (long seed : seeds) {
        step(new SplittableRandom(seed));
      }
      shop.room.orders.values().forEach(order -> figures.compareLookUp(instances.get(0), order));
      assertThat(instances.get(0).maintenance().reconcile().drifts()).isEmpty();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(String.join("\n", transcript) + "\n" + e.getMessage(), e);
    }
  }

  private void step(RandomGenerator dice) throws Exception {
    int number = dice.nextInt(2);
    H here = instances.get(number);
    H elsewhere = instances.get(1 - number);
    sheets.read(here, dice);
    transcript.add("instance %s at %s".formatted(number, shop.now()));
    switch (dice.nextInt(40)) {
      case 0, 1, 2, 12, 13, 14 -> shop.pass(PAUSES.get(dice.nextInt(PAUSES.size())));
      case 3, 4 -> {
        regrant(Goods.ALLOWANCES.get(dice.nextInt(Goods.ALLOWANCES.size())), dice);
        introduceTheDefinitions();
      }
      case 5 -> {
        shop.moveToTheOtherZone();
        transcript.add("  the zone is now " + shop.zone);
        introduceTheDefinitions();
      }
      case 6 -> purge(here);
      case 7 -> transcript.add("  swept " + here.maintenance().sweep());
      case 8, 9, 10 -> caller.ifPresent(tx -> writeFromAnOldSnapshot(tx, here, elsewhere, dice));
      case 11 -> caller.ifPresent(tx -> writeAndRollBack(tx, here, dice));
      default -> write(here, dice.nextLong());
    }
    H reader = instances.get(dice.nextInt(2));
    figures.compareReads(reader, shop.places(Goods.ALL));
    shop.room.orders.values().stream()
        .skip(Math.max(0, shop.room.orders.size() - 3))
        .forEach(order -> figures.compareLookUp(reader, order));
  }

  @CanIgnoreReturnValue
  private List<Place> write(Headroom headroom, long seed) {
    RandomGenerator dice = new SplittableRandom(seed);
    Clerk.Desk desk = new Clerk.Desk(shop, headroom, dice, "r" + ++ids, catalog, transcript::add);
    Clerk clerk =
        switch (dice.nextInt(3)) {
          case 0 -> new SalesClerk(desk);
          case 1 -> new OrderClerk(desk);
          default ->
              Goods.STOCK.contains(shop.range.get(dice.nextInt(shop.range.size())))
                  ? new StockClerk(desk, sheets.all())
                  : new LimitClerk(desk);
        };
    clerk.write();
    return clerk.written;
  }

  private void regrant(Goods goods, RandomGenerator dice) {
    shop.granted.put(goods, dice.nextLong(25));
    transcript.add("  %s now grants %s".formatted(goods, shop.granted.get(goods)));
    if (goods == Goods.FROM_FUNCTION) {
      shop.pass(STALE);
    }
  }

  /** A call that names no limit uses the newest definition that its instance has met. */
  private void introduceTheDefinitions() {
    instances.forEach(instance -> figures.compareReads(instance, shop.places(Goods.ALLOWANCES)));
  }

  private void writeFromAnOldSnapshot(Caller<H> tx, H here, H elsewhere, RandomGenerator dice) {
    transcript.add("  a transaction takes its snapshot");
    figures.compareReads(tx.join(here), shop.places(shop.range.subList(0, 1)));
    for (int i = dice.nextInt(1, 5); i > 0; i--) {
      write(elsewhere, dice.nextLong());
    }
    if (dice.nextBoolean()) {
      shop.pass(Duration.ofMinutes(2));
    }
    transcript.add("  and writes at " + shop.now());
    long seed = dice.nextLong();
    List<Place> written;
    try {
      written = write(tx.join(here), seed);
    } catch (TransactionRolledBackException e) {
      assertThat(tx.seesPastItsSnapshot()).as("%s", e).isFalse();
      tx.rollback();
      written = write(tx.join(here), seed);
    }
    figures.compareReads(tx.join(here), written);
    tx.commit();
  }

  private void writeAndRollBack(Caller<H> tx, H here, RandomGenerator dice) {
    transcript.add("  a transaction begins");
    Runnable undo = shop.savepoint();
    // What the function reads is the transaction's own uncommitted change.
    regrant(Goods.FROM_FUNCTION, dice);
    write(tx.join(here), dice.nextLong());
    write(tx.join(here), dice.nextLong());
    figures.compareReads(tx.join(here), shop.places(Goods.ALL));
    tx.rollback();
    undo.run();
    transcript.add("  and rolls back");
  }

  private void purge(H here) throws Exception {
    // An instance with a retention also purges in the background, so it lives only for this step.
    try (H purging = start(settings -> settings.retention(RETENTION))) {
      transcript.add("  purged " + purging.maintenance().purge());
    }
    LocalDate earliestToday = LocalDate.ofInstant(shop.now(), ZoneOffset.MIN);
    shop.firstKeptDate = earliestToday;
    shop.keptSince = shop.now().minus(RETENTION);
    shop.fileAway(place -> place.date() != null && place.date().isBefore(earliestToday));
    shop.room.deliveries.removeIf(delivery -> here.request(delivery.id()).isEmpty());
    for (Order order : List.copyOf(shop.room.orders.values())) {
      if (here.request(order.id).isEmpty()) {
        assertThat(order.isOpen()).as("purged while open: %s", order).isFalse();
        assertThat(order.touched).as("purged early: %s", order).isBefore(shop.keptSince);
        assertThat(order.places())
            .as("purged while its day is current somewhere")
            .filteredOn(place -> order.asked.contains(place) || !order.keptAt(place).isEmpty())
            .noneMatch(place -> place.date() != null && !place.date().isBefore(earliestToday));
        assertThat(here.cancel(order.id))
            .as("cancel of the purged %s", order)
            .isEqualTo(new Outcome.Applied(List.of(), Optional.empty(), false, true));
        shop.room.orders.remove(order.id);
      }
    }
  }

  @Override
  public void close() throws Exception {
    caller.ifPresent(Caller::rollback);
    for (H instance : instances) {
      instance.close();
    }
  }
}
