package dev.headroom.spring;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.hibernate.Session;
import org.hibernate.SessionEventListener;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.LazyInitializer;
import org.hibernate.resource.jdbc.spi.LogicalConnectionImplementor;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A Hibernate session that is open on the caller's thread, such as that of open-in-view. This class
 * refuses work that changes one of its entities or loads through it.
 *
 * <p>Such a change cannot be saved correctly. The work may run twice, or for a request that is then
 * rejected, and nothing undoes a change to a Java object. A lazy load would read outside the batch,
 * keep one of the application's connections, and race with the caller of {@code async()}.
 */
@SuppressWarnings({"serial", "ReferenceEquality"})
final class CallersSession implements SessionEventListener {
  private static final String PROPERTY = CallersSession.class.getName();

  /** The sessions of the callers whose code this thread is running. */
  private static final ThreadLocal<Set<CallersSession>> WATCHED =
      ThreadLocal.withInitial(() -> new HashSet<>(0));

  record Key(String entityName, Object id) {}

  private record Managed(Object entity, EntityPersister persister) {}

  private record Change(Object entity, String property) {}

  private final SessionImplementor session;

  /**
   * The session's entities at its latest call. Calls share the queue while the session only grows,
   * so that many asynchronous calls do not each keep a list of many entities.
   */
  private Queue<Managed> entities = new ConcurrentLinkedQueue<>();

  private final Map<Thread, Run> running = new ConcurrentHashMap<>();

  /** These fail every later run too, which would find the change already made and miss it. */
  private final Queue<Change> changes = new ConcurrentLinkedQueue<>();

  private CallersSession(SessionImplementor session) {
    this.session = session;
  }

  /** Starts to watch each session of this thread, for a call that it is about to make. */
  static List<Watch> watchAll() {
    List<Watch> watches = new ArrayList<>(1);
    for (SessionImplementor session : ofThisThread()) {
      if (!(session.getProperties().get(PROPERTY) instanceof CallersSession)) {
        CallersSession listener = new CallersSession(session);
        session.addEventListeners(listener);
        session.setProperty(PROPERTY, listener);
      }
      if (session.getProperties().get(PROPERTY) instanceof CallersSession listener) {
        watches.add(listener.watch());
      }
    }
    return watches;
  }

  /**
   * Open-in-view keeps a connection from a web request's first query to its end. If callers kept it
   * while they wait, no batch could be larger than the pool. The session takes another when needed.
   */
  static void releaseIdleConnections() {
    for (SessionImplementor session : ofThisThread()) {
      LogicalConnectionImplementor connection = session.getJdbcCoordinator().getLogicalConnection();
      if (connection.isPhysicallyConnected()
          && !session.isTransactionInProgress()
          && !connection.getResourceRegistry().hasRegisteredResources()) {
        connection.manualDisconnect();
      }
    }
  }

  static List<SessionImplementor> ofThisThread() {
    List<SessionImplementor> sessions = new ArrayList<>(0);
    for (Object resource : TransactionSynchronizationManager.getResourceMap().values()) {
      if (resource instanceof EntityManagerHolder holder
          && holder.getEntityManager() instanceof Session session
          && session.isOpen()) {
        sessions.add(session.unwrap(SessionImplementor.class));
      }
    }
    return sessions;
  }

  /** Identifies an entity or a proxy, if it belongs to a caller whose code this thread runs. */
  static Optional<Key> keyOf(Object entity, SessionImplementor ofRun) {
    LazyInitializer proxy = HibernateProxy.extractLazyInitializer(entity);
    for (CallersSession callers : WATCHED.get()) {
      EntityPersister persister =
          requireNonNull(callers.running.get(Thread.currentThread())).persisters.get(entity);
      if (persister != null) {
        return Optional.of(
            new Key(persister.getEntityName(), persister.getIdentifier(entity, ofRun)));
      } else if (proxy != null && proxy.getSession() == callers.session) {
        return Optional.of(new Key(proxy.getEntityName(), proxy.getInternalIdentifier()));
      }
    }
    return Optional.empty();
  }

  private Watch watch() {
    forgetDetachedChanges();
    Map.Entry<Object, EntityEntry>[] present =
        session.getPersistenceContextInternal().reentrantSafeEntityEntries();
    Iterator<Managed> known = entities.iterator();
    int next = 0;
    while (known.hasNext()) {
      if (next == present.length || known.next().entity != present[next++].getKey()) {
        entities = new ConcurrentLinkedQueue<>();
        next = 0;
        break;
      }
    }
    for (; next < present.length; next++) {
      entities.add(new Managed(present[next].getKey(), present[next].getValue().getPersister()));
    }
    return new Watch(entities);
  }

  private void forgetDetachedChanges() {
    changes.removeIf(change -> !session.getPersistenceContextInternal().isEntryFor(change.entity));
  }

  @Override
  public void jdbcPrepareStatementStart() {
    refuseLoadInARun();
  }

  @Override
  public void cacheGetStart() {
    refuseLoadInARun();
  }

  private void refuseLoadInARun() {
    Run run = running.get(Thread.currentThread());
    if (run != null) {
      run.refusedLoad =
          new IllegalTransactionStateException(
              "Work or a writer must not load a lazy collection or a proxy of an entity that was"
                  + " loaded outside it, since that uses the caller's session. Load the entity"
                  + " inside, or load its lazy part before the call");
      throw run.refusedLoad;
    }
  }

  @Override
  public void flushStart() {
    refuseToSaveChanges();
  }

  @Override
  public void partialFlushStart() {
    refuseToSaveChanges();
  }

  /** Otherwise the caller's next transaction would save what a refused call has changed. */
  private void refuseToSaveChanges() {
    forgetDetachedChanges();
    requireNoChange();
  }

  private void requireNoChange() {
    Change change = changes.peek();
    if (change != null) {
      throw new IllegalTransactionStateException(
          "Work or a writer must not change an entity that was loaded outside it, since the change"
              + " would not commit with the request. "
              + change.property
              + " changed while it ran. Load the entity inside");
    }
  }

  /** Watches the session for one call. */
  final class Watch {
    private final Thread caller = Thread.currentThread();
    private final Queue<Managed> entities;

    private Watch(Queue<Managed> entities) {
      this.entities = entities;
    }

    /** Begins a run of the call's code on this thread. A writer's calls may share a session. */
    void beginRun() {
      Run run = running.computeIfAbsent(Thread.currentThread(), thread -> new Run());
      if (run.covered != entities) {
        run.covered = entities;
        WATCHED.get().add(CallersSession.this);
        for (Managed managed : entities) {
          run.snapshots.add(new EntitySnapshot(managed.entity, managed.persister));
          run.persisters.put(managed.entity, managed.persister);
        }
      }
    }

    /** Ends this thread's run, and returns why it is refused, if it is. */
    @Nullable RuntimeException endRun() {
      Run run = running.get(Thread.currentThread());
      if (run == null) {
        return null;
      }
      try {
        // A run that was too slow may still be under way, and may have made the change first.
        running.values().forEach(Run::findChanges);
        requireNoChange();
        return run.refusedLoad;
      } catch (RuntimeException refusal) {
        return refusal;
      } finally {
        running.remove(Thread.currentThread());
        WATCHED.get().remove(CallersSession.this);
      }
    }

    /** After a change the session is cleared, as Spring clears it after a rollback. */
    void callEnded() {
      if (!changes.isEmpty()
          && Thread.currentThread() == caller
          && session.isOpen()
          && !session.isTransactionInProgress()) {
        session.clear();
      }
    }
  }

  private final class Run {
    final Queue<EntitySnapshot> snapshots = new ConcurrentLinkedQueue<>();
    final IdentityHashMap<Object, EntityPersister> persisters = new IdentityHashMap<>();
    @Nullable Queue<Managed> covered;
    @Nullable IllegalTransactionStateException refusedLoad;

    void findChanges() {
      for (Iterator<EntitySnapshot> each = snapshots.iterator(); each.hasNext(); ) {
        EntitySnapshot snapshot = each.next();
        snapshot
            .changedProperty()
            .ifPresent(
                property -> {
                  changes.add(new Change(snapshot.entity, property));
                  each.remove();
                });
      }
    }
  }
}
