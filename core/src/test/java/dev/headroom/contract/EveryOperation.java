package dev.headroom.contract;

import org.junit.jupiter.api.Nested;

/** The topics that must come out the same in every way to run. */
abstract class EveryOperation {
  private final Way way;

  EveryOperation(Way way) {
    this.way = way;
  }

  @Nested
  class Deductions extends DeductionContract {
    Deductions() {
      super(way);
    }
  }

  @Nested
  class Replays extends ReplayContract {
    Replays() {
      super(way);
    }
  }

  @Nested
  class Limits extends LimitContract {
    Limits() {
      super(way);
    }
  }

  @Nested
  class Windows extends WindowContract {
    Windows() {
      super(way);
    }
  }

  @Nested
  class Holds extends HoldContract {
    Holds() {
      super(way);
    }
  }

  @Nested
  class Expiry extends ExpiryContract {
    Expiry() {
      super(way);
    }
  }

  @Nested
  class Compensation extends CompensationContract {
    Compensation() {
      super(way);
    }
  }

  @Nested
  class NamedLots extends NamedLotContract {
    NamedLots() {
      super(way);
    }
  }

  @Nested
  class Debts extends DebtContract {
    Debts() {
      super(way);
    }
  }

  @Nested
  class Reruns extends RerunContract {
    Reruns() {
      super(way);
    }
  }

  @Nested
  class Losses extends LossContract {
    Losses() {
      super(way);
    }
  }

  @Nested
  class Allocations extends AllocationContract {
    Allocations() {
      super(way);
    }
  }

  @Nested
  class Pauses extends PauseContract {
    Pauses() {
      super(way);
    }
  }

  @Nested
  class Recounts extends RecountContract {
    Recounts() {
      super(way);
    }
  }

  @Nested
  class Reads extends ReadContract {
    Reads() {
      super(way);
    }
  }

  @Nested
  class Inputs extends InputContract {
    Inputs() {
      super(way);
    }
  }

  @Nested
  class Overrides extends OverrideContract {
    Overrides() {
      super(way);
    }
  }

  @Nested
  class LimitFunctions extends LimitFunctionContract {
    LimitFunctions() {
      super(way);
    }
  }

  @Nested
  class ReadBack extends ReadBackContract {
    ReadBack() {
      super(way);
    }
  }

  @Nested
  class WindowStarts extends WindowStartContract {
    WindowStarts() {
      super(way);
    }
  }

  @Nested
  class NamedWindows extends NamedWindowContract {
    NamedWindows() {
      super(way);
    }
  }

  @Nested
  class LongWindows extends LongWindowContract {
    LongWindows() {
      super(way);
    }
  }

  @Nested
  class Refills extends RefillContract {
    Refills() {
      super(way);
    }
  }

  @Nested
  class Rolling extends RollingContract {
    Rolling() {
      super(way);
    }
  }

  @Nested
  class Usage extends UsageContract {
    Usage() {
      super(way);
    }
  }

  @Nested
  class Resets extends ResetContract {
    Resets() {
      super(way);
    }
  }

  @Nested
  class Captures extends CaptureContract {
    Captures() {
      super(way);
    }
  }

  @Nested
  class Draws extends DrawContract {
    Draws() {
      super(way);
    }
  }

  @Nested
  class Transfers extends TransferContract {
    Transfers() {
      super(way);
    }
  }

  @Nested
  class Lots extends LotContract {
    Lots() {
      super(way);
    }
  }

  @Nested
  class Floors extends FloorContract {
    Floors() {
      super(way);
    }
  }

  @Nested
  class PastLevels extends PastLevelContract {
    PastLevels() {
      super(way);
    }
  }

  @Nested
  class Notes extends NoteContract {
    Notes() {
      super(way);
    }
  }
}
