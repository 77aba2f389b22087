package dev.headroom.contract;

import dev.headroom.jdbi.SqlFixture;
import org.junit.jupiter.api.Nested;

/** The contract of every store, and what holds only inside a JDBC transaction. */
abstract class SqlStoreContract extends JoinableStoreContract {
  private final SqlFixture sql;

  SqlStoreContract(SqlFixture fixture) {
    super(fixture);
    this.sql = fixture;
    fixture.jdbi().useHandle(h -> h.execute("CREATE TABLE shop_order (id INT PRIMARY KEY)"));
  }

  @Nested
  class CallersTransaction extends CallersTransactionContract {
    CallersTransaction() {
      super(sql);
    }
  }

  @Nested
  class CallersLocks extends CallersLocksContract {
    CallersLocks() {
      super(sql);
    }
  }

  @Nested
  class OldSnapshots extends OldSnapshotContract {
    OldSnapshots() {
      super(sql);
    }
  }

  @Nested
  class InTransaction extends InTransactionContract {
    InTransaction() {
      super(sql);
    }
  }

  @Nested
  class StepWriters extends StepWriterContract {
    StepWriters() {
      super(sql);
    }
  }

  @Nested
  class Writers extends WriterContract {
    Writers() {
      super(sql);
    }
  }

  @Nested
  class LentConnections extends LentConnectionContract {
    LentConnections() {
      super(sql);
    }
  }

  @Nested
  class SingleCalls extends SingleCallsContract {
    SingleCalls() {
      super(sql);
    }
  }
}
