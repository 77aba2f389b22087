package dev.headroom.spring;

import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventSource;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.MergeContext;
import org.hibernate.event.spi.MergeEvent;
import org.hibernate.event.spi.MergeEventListener;
import org.hibernate.event.spi.PersistContext;
import org.hibernate.event.spi.PersistEvent;
import org.hibernate.event.spi.PersistEventListener;

/**
 * Stops a run's cascades at the entities of the {@link CallersSession}. In that session a cascade
 * would leave them as they are. The run's session takes them for detached: a persist would throw,
 * and a merge would write their old state over what others have committed since.
 */
final class CascadeStop implements PersistEventListener, MergeEventListener {
  private static final Set<SessionFactoryImplementor> INSTALLED =
      Collections.newSetFromMap(new WeakHashMap<>());

  /** Work that saves such an entity itself means to save what that cascades to as well. */
  private final ThreadLocal<Boolean> savesCallersEntity = ThreadLocal.withInitial(() -> false);

  private CascadeStop() {}

  static synchronized void installIn(SessionFactoryImplementor factory) {
    if (INSTALLED.add(factory)) {
      CascadeStop stop = new CascadeStop();
      EventListenerRegistry listeners = factory.getEventEngine().getListenerRegistry();
      listeners.getEventListenerGroup(EventType.PERSIST).prependListener(stop);
      listeners.getEventListenerGroup(EventType.PERSIST_ONFLUSH).prependListener(stop);
      listeners.getEventListenerGroup(EventType.MERGE).prependListener(stop);
    }
  }

  @Override
  public void onPersist(PersistEvent event) {
    referenceTo(event.getObject(), event.getSession()).ifPresent(event::setObject);
  }

  @Override
  public void onPersist(PersistEvent event, PersistContext cascade) {
    onPersist(event);
  }

  @Override
  public void onMerge(MergeEvent event) {
    savesCallersEntity.set(
        CallersSession.keyOf(event.getOriginal(), event.getSession()).isPresent());
  }

  @Override
  public void onMerge(MergeEvent event, MergeContext cascade) {
    if (!savesCallersEntity.get()) {
      referenceTo(event.getOriginal(), event.getSession()).ifPresent(event::setOriginal);
    }
  }

  private static Optional<Object> referenceTo(Object entity, EventSource ofRun) {
    return CallersSession.keyOf(entity, ofRun)
        .map(key -> ofRun.getReference(key.entityName(), key.id()));
  }
}
