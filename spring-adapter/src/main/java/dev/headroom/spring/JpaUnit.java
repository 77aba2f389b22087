package dev.headroom.spring;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.springframework.beans.factory.BeanFactoryUtils.beansOfTypeIncludingAncestors;

import jakarta.persistence.CacheRetrieveMode;
import jakarta.persistence.CacheStoreMode;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.hibernate.Session;
import org.hibernate.SessionBuilder;
import org.hibernate.SessionFactory;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SessionImplementor;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A Hibernate persistence unit on Headroom's DataSource. Loaded only if Hibernate is present. */
final class JpaUnit {
  /**
   * A private field of the manager and of the factory bean. Spring has no getter for it, and
   * applies it only to sessions that it opens itself, which cannot be given a connection.
   */
  private static final String INITIALIZER = "entityManagerInitializer";

  private static final int JDBC_BATCH = 1_000;

  private final JpaTransactionManager manager;
  private final SessionFactoryImplementor factory;
  private final boolean usesCache;
  private final List<Consumer<EntityManager>> initializers = new ArrayList<>();

  private JpaUnit(JpaTransactionManager manager, ListableBeanFactory beans) {
    this.manager = manager;
    this.factory = key().unwrap(SessionFactoryImplementor.class);
    this.usesCache =
        factory.getSessionFactoryOptions().isSecondLevelCacheEnabled()
            || factory.getSessionFactoryOptions().isQueryCacheEnabled();
    beansOfTypeIncludingAncestors(beans, AbstractEntityManagerFactoryBean.class).values().stream()
        .filter(bean -> key().equals(bean.getObject()))
        .forEach(this::addInitializerOf);
    addInitializerOf(manager);
    CascadeStop.installIn(factory);
  }

  @SuppressWarnings("unchecked")
  private void addInitializerOf(Object owner) {
    if (new DirectFieldAccessor(owner).getPropertyValue(INITIALIZER) instanceof Consumer<?> set) {
      initializers.add((Consumer<EntityManager>) set);
    }
  }

  static List<JpaUnit> on(DataSource dataSource, ListableBeanFactory beans) {
    Map<Object, JpaUnit> units = new HashMap<>();
    for (Object bean : beansOfTypeIncludingAncestors(beans, TransactionManager.class).values()) {
      if (bean instanceof JpaTransactionManager jpa
          && dataSource.equals(jpa.getDataSource())
          && takesAnyConnection(requireNonNull(jpa.getEntityManagerFactory()))) {
        units.computeIfAbsent(jpa.getResourceFactory(), key -> new JpaUnit(jpa, beans));
      }
    }
    return List.copyOf(units.values());
  }

  /** Only Hibernate can be given one, unless it picks a schema or a database for each tenant. */
  private static boolean takesAnyConnection(EntityManagerFactory factory) {
    try {
      return !factory
          .unwrap(SessionFactoryImplementor.class)
          .getSessionFactoryOptions()
          .isMultiTenancyEnabled();
    } catch (PersistenceException otherProvider) {
      return false;
    }
  }

  EntityManagerFactory key() {
    return requireNonNull(manager.getEntityManagerFactory());
  }

  InheritedScope scopeOfThisThread() {
    return InheritedScope.of(factory);
  }

  /** Opens a session and begins its transaction as the manager would, but on this connection. */
  JpaSession open(Connection connection, @Nullable InheritedScope ofCaller) throws SQLException {
    InheritedScope scope = requireNonNullElse(ofCaller, InheritedScope.NONE);
    // The subtype's own method has another return type in Hibernate 7.
    SessionBuilder builder = ((SessionFactory) factory).withOptions().connection(connection);
    Session session = scope.withTenant(builder).openSession();
    session.setJdbcBatchSize(JDBC_BATCH);
    manager.getJpaPropertyMap().forEach(session::setProperty);
    initializers.forEach(initializer -> initializer.accept(session));
    scope.setFilters(session);
    if (usesCache) {
      // The session reads the rows of the batch's earlier calls. Those must not be cached, since
      // they may never commit, and a cache that hides them would lose their changes.
      session.setProperty("jakarta.persistence.cache.storeMode", CacheStoreMode.BYPASS);
      session.setProperty("jakarta.persistence.cache.retrieveMode", CacheRetrieveMode.BYPASS);
    }
    manager.getJpaDialect().beginTransaction(session, TransactionDefinition.withDefaults());
    return new JpaSession((SessionImplementor) session, manager.getJpaDialect());
  }

  void clearCurrentSession() {
    if (TransactionSynchronizationManager.getResource(key()) instanceof EntityManagerHolder bound) {
      bound.getEntityManager().clear();
    }
  }
}
