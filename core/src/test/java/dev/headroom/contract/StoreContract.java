package dev.headroom.contract;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;

/**
 * What every store must do. A store's test extends this class, or {@link JoinableStoreContract}:
 *
 * <pre>{@code
 * class MyStoreTest extends StoreContract {
 *   MyStoreTest() {
 *     super(new MyFixture());
 *   }
 * }
 * }</pre>
 *
 * <p>It needs JUnit Jupiter and AssertJ on the class path.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class StoreContract {
  private final StoreFixture<?> fixture;

  protected StoreContract(StoreFixture<?> fixture) {
    this.fixture = fixture;
  }

  @AfterAll
  void closeFixture() {
    fixture.close();
  }

  @Nested
  class OnItsOwn extends EveryOperation {
    OnItsOwn() {
      super(Way.onItsOwn(fixture));
    }
  }

  /**
   * Every operation once more, through {@code async()}. A store sees the same batches either way,
   * so its test need not have a nested class that extends this one.
   */
  protected abstract class ThroughAsync extends EveryOperation {
    protected ThroughAsync() {
      super(Way.async(fixture));
    }
  }

  @Nested
  class Races extends RaceContract {
    Races() {
      super(Way.onItsOwn(fixture));
    }
  }

  @Nested
  class Sizes extends SizeContract {
    Sizes() {
      super(Way.onItsOwn(fixture));
    }
  }

  @Nested
  class Queueing extends QueueContract {
    Queueing() {
      super(Way.onItsOwn(fixture));
    }
  }

  @Nested
  class Retention extends RetentionContract {
    Retention() {
      super(Way.onItsOwn(fixture));
    }
  }

  @Nested
  class Feeds extends FeedContract {
    Feeds() {
      super(Way.onItsOwn(fixture));
    }
  }

  @Nested
  class Followers extends FollowerContract {
    Followers() {
      super(Way.onItsOwn(fixture));
    }
  }

  @Nested
  class Listings extends ListingContract {
    Listings() {
      super(Way.onItsOwn(fixture));
    }
  }

  @Nested
  class Forgetting extends ForgetContract {
    Forgetting() {
      super(Way.onItsOwn(fixture));
    }
  }

  @Nested
  class Wrappers extends WrapperContract {
    Wrappers() {
      super(Way.onItsOwn(fixture));
    }
  }

  @Nested
  class Sweeping extends SweeperContract {
    Sweeping() {
      super(Way.onItsOwn(fixture));
    }
  }

  @Nested
  class LimitRuns extends LimitRunsContract {
    LimitRuns() {
      super(Way.onItsOwn(fixture));
    }
  }

  @Nested
  class Interrupts extends InterruptContract {
    Interrupts() {
      super(Way.onItsOwn(fixture));
    }
  }

  @Nested
  class StockRaces extends StockRaceContract {
    StockRaces() {
      super(Way.onItsOwn(fixture));
    }
  }

  @Nested
  class Bounds extends BoundsContract {
    Bounds() {
      super(Way.onItsOwn(fixture));
    }
  }
}
