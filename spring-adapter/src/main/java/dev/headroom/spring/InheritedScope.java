package dev.headroom.spring;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.Filter;
import org.hibernate.Session;
import org.hibernate.SessionBuilder;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.internal.FilterImpl;
import org.jspecify.annotations.Nullable;

/**
 * What limits the rows that the caller's own transaction would see, captured for its work.
 *
 * @param tenant Hibernate's tenant, whose resolver often reads a thread-local
 * @param filters the arguments of each enabled filter; null if the caller has no open session
 */
record InheritedScope(@Nullable Object tenant, @Nullable Map<String, Map<String, Object>> filters) {
  /** For code that serves many callers. */
  static final InheritedScope NONE = new InheritedScope(null, null);

  static InheritedScope of(SessionFactoryImplementor factory) {
    for (SessionImplementor session : CallersSession.ofThisThread()) {
      if (session.getFactory().getUuid().equals(factory.getUuid())) {
        return new InheritedScope(session.getTenantIdentifierValue(), filtersOf(session));
      }
    }
    CurrentTenantIdentifierResolver<?> tenants = factory.getCurrentTenantIdentifierResolver();
    return tenants == null
        ? NONE
        : new InheritedScope(tenants.resolveCurrentTenantIdentifier(), null);
  }

  private static Map<String, Map<String, Object>> filtersOf(SessionImplementor session) {
    Map<String, Map<String, Object>> filters = new HashMap<>(0);
    for (String name : session.getLoadQueryInfluencers().getEnabledFilterNames()) {
      // Hibernate 6 has no getter for them on the interface.
      filters.put(
          name, new HashMap<>(((FilterImpl) session.getEnabledFilter(name)).getParameters()));
    }
    return filters;
  }

  SessionBuilder withTenant(SessionBuilder builder) {
    return tenant == null ? builder : builder.tenantIdentifier(tenant);
  }

  void setFilters(Session session) {
    if (filters == null) {
      return;
    }
    List.copyOf(((SessionImplementor) session).getLoadQueryInfluencers().getEnabledFilterNames())
        .forEach(session::disableFilter);
    filters.forEach(
        (name, arguments) -> {
          Filter filter = session.enableFilter(name);
          arguments.forEach(
              (parameter, value) -> {
                if (value instanceof Collection<?> values) {
                  filter.setParameterList(parameter, values);
                } else {
                  filter.setParameter(parameter, value);
                }
              });
        });
  }
}
