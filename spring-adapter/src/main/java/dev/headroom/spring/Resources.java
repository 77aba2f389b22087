package dev.headroom.spring;

import static org.springframework.beans.factory.BeanFactoryUtils.beansOfTypeIncludingAncestors;

import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** Finds the persistence units and DataSources for a run. They may be created after Headroom. */
final class Resources {
  private static final boolean HAS_HIBERNATE =
      isPresent("org.springframework.orm.jpa.JpaTransactionManager")
          && isPresent("org.hibernate.Session");

  /**
   * The beans that were found.
   *
   * @param units the persistence units that can use the batch's connection
   * @param others the DataSources whose writes would commit separately
   */
  record Found(DataSource dataSource, List<JpaUnit> units, List<DataSource> others) {}

  final DataSource dataSource;
  private volatile @Nullable ListableBeanFactory beans;
  private volatile boolean allBeansExist;
  private volatile @Nullable Found found;

  Resources(DataSource dataSource) {
    this.dataSource = target(dataSource);
  }

  /** Transaction managers look through this proxy too, and bind the connection to its target. */
  private static DataSource target(DataSource source) {
    return source instanceof TransactionAwareDataSourceProxy proxy
            && proxy.getTargetDataSource() != null
        ? proxy.getTargetDataSource()
        : source;
  }

  private static boolean isPresent(String type) {
    return ClassUtils.isPresent(type, Resources.class.getClassLoader());
  }

  void lookIn(ListableBeanFactory beans) {
    this.beans = beans;
  }

  void allBeansExist() {
    allBeansExist = true;
  }

  Found find() {
    Found known = found;
    if (known != null) {
      return known;
    }
    ListableBeanFactory context = beans;
    if (context == null) {
      return new Found(dataSource, List.of(), List.of());
    }
    boolean isFinal = allBeansExist;
    known =
        new Found(
            dataSource,
            HAS_HIBERNATE ? JpaUnit.on(dataSource, context) : List.of(),
            beansOfTypeIncludingAncestors(context, DataSource.class, false, true).values().stream()
                .filter(other -> !(other instanceof ScopedObject))
                .map(Resources::target)
                .filter(other -> !other.equals(dataSource))
                .distinct()
                .toList());
    found = isFinal ? known : null;
    return known;
  }

  /** For a caller that is about to wait for a commit of Headroom's. */
  static void releaseIdleConnections() {
    if (HAS_HIBERNATE && !TransactionSynchronizationManager.isSynchronizationActive()) {
      CallersSession.releaseIdleConnections();
    }
  }

  static List<CallersSession.Watch> watchCallersSessions() {
    return HAS_HIBERNATE ? CallersSession.watchAll() : List.of();
  }
}
