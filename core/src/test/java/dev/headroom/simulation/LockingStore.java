package dev.headroom.simulation;

import dev.headroom.internal.memory.MemoryStore;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.Edit;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RowId;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.StoreTransaction;
import dev.headroom.spi.WriteSet;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * READ COMMITTED with row locks, for many open transactions on one thread. A transaction keeps its
 * writes to itself: it replays them before each statement, and for good when it commits.
 */
final class LockingStore implements CounterStore {
  private static final Set<String> WRITES = Set.of("claim", "createCounters", "write", "edit");
  private static final Object STRANGER = new Object();

  private final CounterStore committed = new MemoryStore();
  private final Map<Object, Object> owners = new HashMap<>();
  private final Consumer<Boolean> meanwhile;
  private final List<Orders.Row> orders = new ArrayList<>();

  /** Others may act before each statement. They are told whether it would wait for a lock. */
  LockingStore(Consumer<Boolean> meanwhile) {
    this.meanwhile = meanwhile;
  }

  /** Returns the rows without the locks. */
  CounterStore committed() {
    return committed;
  }

  /** Returns the rows of callers' writers that are committed. */
  List<Orders.Row> orders() {
    return orders;
  }

  /** Locks the row, if it is free, as a transaction of the application's would. */
  boolean lockAsStranger(RowId row) {
    return owners.putIfAbsent(row, STRANGER) == null;
  }

  void unlockAsStranger(RowId row) {
    owners.remove(row);
  }

  boolean hasOpenTransactions() {
    return !owners.values().stream().allMatch(STRANGER::equals);
  }

  @Override
  public StoreTransaction begin(Duration lockWait) {
    return (StoreTransaction)
        Proxy.newProxyInstance(
            StoreTransaction.class.getClassLoader(),
            new Class<?>[] {StoreTransaction.class},
            new Transaction(!lockWait.isZero()));
  }

  @Override
  public <T> T read(Function<StoreReader, T> reads) {
    return committed.read(reads);
  }

  private final class Transaction implements InvocationHandler {
    private final boolean waits;
    private final List<Consumer<StoreTransaction>> writes = new ArrayList<>();

    private final List<Orders.Row> written = new ArrayList<>();

    Transaction(boolean waits) {
      this.waits = waits;
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) {
      String name = method.getName();
      if (name.equals("close")) {
        owners.values().removeIf(this::equals);
        return null;
      }
      if (name.equals("runWriters")) {
        meanwhile.accept(true);
        Orders.write(
            (Map<?, ?>) arguments[0], (Duration) arguments[1], (Boolean) arguments[2], written);
        return null;
      }
      boolean write = WRITES.contains(name);
      List<?> rows = write || name.startsWith("lock") ? rowsOf(arguments[0]) : List.of();
      meanwhile.accept(waits && rows.stream().anyMatch(this::isAnothers));
      try (StoreTransaction tx = committed.begin(Duration.ZERO)) {
        writes.forEach(earlier -> earlier.accept(tx));
        Object result = InterceptedStore.invoke(tx, method, arguments);
        if (name.equals("commit")) {
          orders.addAll(written);
        } else if (name.equals("write") && result.equals(false)) {
          // As under READ COMMITTED, a row that does not match is not kept locked.
          return false;
        } else if (write) {
          lock(rows);
          writes.add(again -> InterceptedStore.invoke(again, method, arguments));
        } else if (name.startsWith("lock")) {
          // A locking read does not meet a row that is missing or not yet committed.
          lock(rowsOf(result));
        }
        return result;
      }
    }

    private boolean isAnothers(Object row) {
      return !equals(owners.getOrDefault(row, this));
    }

    private void lock(List<?> rows) {
      for (Object row : rows) {
        if (isAnothers(row)) {
          throw new StoreException(StoreException.Kind.LOCKED, "Locked: " + row, null);
        }
        owners.put(row, this);
      }
    }
  }

  private static List<?> rowsOf(Object argument) {
    if (argument instanceof Edit edit) {
      return rowsOf(
          Stream.of(edit.ledgerToDelete(), edit.holdsToDelete(), edit.ledgerToPut())
              .flatMap(List::stream)
              .toList());
    }
    if (argument instanceof WriteSet set) {
      return rowsOf(
          Stream.of(
                  set.inserts(),
                  set.expected(),
                  set.countersBefore(),
                  set.takes().stream().map(WriteSet.Take::counter).toList(),
                  set.countersAfter(),
                  set.holdsToDelete(),
                  set.holdsToInsert(),
                  set.puts(),
                  set.deletes())
              .flatMap(List::stream)
              .toList());
    }
    Collection<?> rows = argument instanceof Collection<?> many ? many : List.of(argument);
    return rows.stream().map(LockingStore::keyOf).toList();
  }

  private static Object keyOf(Object row) {
    if (row instanceof CounterRow counter) {
      return counter.id();
    } else if (row instanceof LedgerRow.OfRequest request) {
      return request.id();
    } else if (row instanceof LedgerRow.OfHistory page) {
      return List.of(page.counter(), page.position(), page.attempt());
    } else if (row instanceof HoldRow hold) {
      return List.of(hold.counter(), hold.expiresAt(), hold.request());
    }
    return row;
  }
}
