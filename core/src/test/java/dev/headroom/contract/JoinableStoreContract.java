package dev.headroom.contract;

import org.junit.jupiter.api.Nested;

/** The contract of a store that also runs inside a caller's transaction. */
public abstract class JoinableStoreContract extends StoreContract {
  private final JoinableFixture<?> joinable;
  private final Way joined;

  protected JoinableStoreContract(JoinableFixture<?> fixture) {
    super(fixture);
    this.joinable = fixture;
    this.joined = Way.joined(fixture);
  }

  @Nested
  class Joined extends EveryOperation {
    Joined() {
      super(joined);
    }
  }

  @Nested
  class Checkout extends CheckoutContract {
    Checkout() {
      super(joinable);
    }
  }

  @Nested
  class JoinedRaces extends RaceContract {
    JoinedRaces() {
      super(joined);
    }
  }

  @Nested
  class JoinedSizes extends SizeContract {
    JoinedSizes() {
      super(joined);
    }
  }

  @Nested
  class JoinedStockRaces extends StockRaceContract {
    JoinedStockRaces() {
      super(joined);
    }
  }
}
