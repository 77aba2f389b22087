package dev.headroom.spring;

import dev.headroom.Change;
import dev.headroom.Headroom;
import dev.headroom.Maintenance;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ReflectionUtils;

/** Runs the methods that have {@link HeadroomFollower}, while the application context runs. */
final class AnnotatedFollowers implements SmartLifecycle {
  private static final ResolvableType CHANGES =
      ResolvableType.forClassWithGenerics(List.class, Change.class);

  private final ConfigurableListableBeanFactory beans;
  private final List<AutoCloseable> followers = new ArrayList<>();
  private volatile boolean running;

  AnnotatedFollowers(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
  }

  @Override
  public void start() {
    running = true;
    Set<List<?>> names = new HashSet<>();
    for (String bean : beans.getBeanNamesForType(Object.class, true, false)) {
      annotatedMethodsOf(bean)
          .forEach((method, follower) -> followers.add(follow(bean, method, follower, names)));
    }
  }

  private Map<Method, HeadroomFollower> annotatedMethodsOf(String bean) {
    Class<?> type = AutoProxyUtils.determineTargetClass(beans, bean);
    if (type == null
        || ScopedProxyUtils.isScopedTarget(bean)
        || type.getName().startsWith("org.springframework.")
        || !AnnotationUtils.isCandidateClass(type, HeadroomFollower.class)) {
      return Map.of();
    }
    try {
      return MethodIntrospector.selectMethods(
          type,
          (MethodIntrospector.MetadataLookup<HeadroomFollower>)
              method -> AnnotatedElementUtils.findMergedAnnotation(method, HeadroomFollower.class));
    } catch (IllegalStateException namesAMissingClass) {
      // Spring's own search for event listeners skips such a bean too.
      return Map.of();
    }
  }

  private AutoCloseable follow(
      String bean, Method method, HeadroomFollower follower, Set<List<?>> names) {
    Consumer<List<Change>> handler = handlerOf(beans.getBean(bean), method);
    String name = String.valueOf(beans.resolveEmbeddedValue(follower.value()));
    String tenant = String.valueOf(beans.resolveEmbeddedValue(follower.tenant()));
    if (!names.add(List.of(name, tenant, follower.allTenants()))) {
      throw misuse(method, "has the name of another, so only one of them would get each change");
    }
    Headroom headroom = beans.getBean(Headroom.class);
    if (!follower.allTenants()) {
      Headroom feed = tenant.isEmpty() ? headroom : headroom.tenant(tenant);
      return feed.follow(name, follower.fromLatest() ? feed.latestCursor() : "", handler);
    }
    if (!tenant.isEmpty()) {
      throw misuse(method, "has both tenant and allTenants");
    }
    Maintenance feed = headroom.maintenance();
    return feed.follow(name, follower.fromLatest() ? feed.latestCursor() : "", handler);
  }

  private static Consumer<List<Change>> handlerOf(Object bean, Method declared) {
    Method method = AopUtils.selectInvocableMethod(declared, bean.getClass());
    ReflectionUtils.makeAccessible(method);
    Consumer<Object> call = argument -> ReflectionUtils.invokeMethod(method, bean, argument);
    ResolvableType parameter =
        declared.getParameterCount() == 1
            ? ResolvableType.forMethodParameter(declared, 0)
            : ResolvableType.NONE;
    if (parameter.toClass() == Change.class) {
      return changes -> changes.forEach(call);
    }
    if (parameter.isAssignableFrom(CHANGES)) {
      return call::accept;
    }
    throw misuse(declared, "must take one Change or a List<Change>");
  }

  private static IllegalStateException misuse(Method method, String what) {
    return new IllegalStateException("The @HeadroomFollower " + method + " " + what);
  }

  @Override
  public void stop() {
    running = false;
    for (AutoCloseable follower : followers) {
      try {
        follower.close();
      } catch (Exception e) {
        ReflectionUtils.rethrowRuntimeException(e);
      }
    }
    followers.clear();
  }

  @Override
  public boolean isRunning() {
    return running;
  }
}
