package dev.headroom.spring;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.hibernate.bytecode.enhance.spi.LazyPropertyInitializer;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.type.BasicType;
import org.hibernate.type.CollectionType;
import org.hibernate.type.CompositeType;
import org.hibernate.type.Type;
import org.hibernate.type.descriptor.java.JavaType;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/**
 * The mapped state of an entity at one moment, to tell later whether it has changed.
 *
 * <p>Hibernate's own dirty check would not do. It needs the entity's session, which another thread
 * may be using, and it also reports changes that were made before this moment.
 */
@SuppressWarnings("ReferenceEquality") // An entity's equals() could load it.
final class EntitySnapshot {
  /** Tests whether a value is the same as the one from which the test was made. */
  private interface Unchanged extends Predicate<@Nullable Object> {}

  final Object entity;
  private final EntityPersister persister;
  private final List<Unchanged> properties;

  EntitySnapshot(Object entity, EntityPersister persister) {
    this.entity = entity;
    this.persister = persister;
    this.properties = rememberEach(persister.getPropertyTypes(), persister.getValues(entity));
  }

  /** Returns the name of a property that has changed, with that of its entity. */
  Optional<String> changedProperty() {
    int index = firstChange(properties, persister.getValues(entity));
    return index < 0
        ? Optional.empty()
        : Optional.of(persister.getEntityName() + "." + persister.getPropertyNames()[index]);
  }

  private static int firstChange(List<Unchanged> tests, Object[] values) {
    return IntStream.range(0, tests.size())
        .filter(i -> !tests.get(i).test(values[i]))
        .findFirst()
        .orElse(-1);
  }

  private List<Unchanged> rememberEach(Type[] types, Object[] values) {
    return IntStream.range(0, types.length).mapToObj(i -> remember(types[i], values[i])).toList();
  }

  private Unchanged remember(Type type, @Nullable Object value) {
    if (value == null
        || value == LazyPropertyInitializer.UNFETCHED_PROPERTY
        || type.isEntityType()
        || type.isAnyType()) {
      return now -> now == value;
    }
    if (value instanceof PersistentCollection<?> lazy && !lazy.wasInitialized()) {
      // Hibernate queues some changes, such as additions to an inverse list, without loading.
      int queued = queuedChanges(lazy);
      return now -> now == lazy && queuedChanges(lazy) <= queued;
    }
    if (type instanceof CollectionType collection) {
      return rememberContents(collection.getElementType(persister.getFactory()), value);
    }
    if (type instanceof CompositeType embedded) {
      List<Unchanged> parts =
          rememberEach(embedded.getSubtypes(), embedded.getPropertyValues(value));
      return now ->
          value.getClass().isInstance(now)
              && firstChange(parts, embedded.getPropertyValues(now)) < 0;
    }
    Object copy = type.deepCopy(value, persister.getFactory());
    if (type instanceof BasicType<?> basic && !type.isEqual(copy, value)) {
      return rememberWithoutEquals(basic, value);
    }
    return now -> now != null && type.isEqual(copy, now);
  }

  private static int queuedChanges(PersistentCollection<?> lazy) {
    int changes = lazy.isDirty() ? 1 : 0;
    for (Iterator<?> added = lazy.queuedAdditionIterator(); added.hasNext(); added.next()) {
      changes++;
    }
    return changes;
  }

  private Unchanged rememberContents(Type elementType, Object collection) {
    List<Object> keys = keysOf(collection);
    Object[] elements = elementsOf(collection);
    List<Unchanged> tests =
        rememberEach(
            Collections.nCopies(elements.length, elementType).toArray(Type[]::new), elements);
    return now -> {
      if (now == null) {
        return false;
      }
      Object[] present = elementsOf(now);
      return present.length == elements.length
          && keysOf(now).equals(keys)
          && firstChange(tests, present) < 0;
    };
  }

  private static List<Object> keysOf(Object collection) {
    return collection instanceof Map<?, ?> map ? new ArrayList<>(map.keySet()) : List.of();
  }

  private static Object[] elementsOf(Object collection) {
    if (collection instanceof Map<?, ?> map) {
      return map.values().toArray();
    }
    return collection instanceof Collection<?> elements
        ? elements.toArray()
        : ObjectUtils.toObjectArray(collection).clone();
  }

  /** A class that is mapped to JSON or by a converter often has no {@code equals}. */
  private static Unchanged rememberWithoutEquals(BasicType<?> type, Object value) {
    String stored = asStored(type, value);
    // A converter that encrypts may give another text each time.
    boolean isRepeatable = stored.equals(asStored(type, value));
    return now -> now == value && (!isRepeatable || stored.equals(asStored(type, value)));
  }

  @SuppressWarnings("unchecked")
  private static String asStored(BasicType<?> type, Object value) {
    Object column = type.convertToRelationalValue(value);
    return column == null ? "" : ((JavaType<Object>) type.getJdbcJavaType()).toString(column);
  }
}
