package dev.headroom.internal;

import static java.util.stream.Collectors.toSet;

import dev.headroom.Headroom;
import dev.headroom.Writes;
import dev.headroom.spi.ForwardingHeadroom;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The methods of {@link Headroom} that a wrapper overrides. A view could not call such an override,
 * because the method has no parameter for the view's tenant, note or writer. So the override is
 * refused, and never silently skipped.
 */
public final class Overrides {
  private static final Set<String> VIEWS =
      Set.of("tenant", "note", "with", "async", "onItsOwn", "maintenance");

  private static final ClassValue<Overrides> KNOWN =
      new ClassValue<>() {
        @Override
        protected Overrides computeValue(Class<?> wrapper) {
          return new Overrides(wrapper);
        }
      };

  private final Class<?> wrapper;
  private final List<Method> overridden;

  private Overrides(Class<?> wrapper) {
    Set<String> own =
        Arrays.stream(wrapper.getMethods())
            .filter(
                method -> !method.getDeclaringClass().isAssignableFrom(ForwardingHeadroom.class))
            .filter(method -> !method.isBridge() && !VIEWS.contains(method.getName()))
            .map(Overrides::signature)
            .collect(toSet());
    this.wrapper = wrapper;
    this.overridden =
        Arrays.stream(Headroom.class.getMethods())
            .filter(method -> own.contains(signature(method)))
            .toList();
  }

  public static Overrides of(Class<? extends ForwardingHeadroom> wrapper) {
    return KNOWN.get(wrapper);
  }

  private static String signature(Method method) {
    return method.getName() + Arrays.toString(method.getParameterTypes());
  }

  public void requireNoWrite() {
    refuse(
        method -> method.getDeclaringClass() == Writes.class && !isSubmit(method),
        "its views would skip. Override intercept");
  }

  public void requireNoRead() {
    refuse(
        method -> method.getDeclaringClass() == Headroom.class,
        "a tenant's view would skip. Override read or write, or else tenant too");
  }

  public void requireNoSubmit() {
    refuse(Overrides::isSubmit, "async() would skip. Override intercept");
  }

  public void requireNone() {
    refuse(method -> true, "onItsOwn() would skip. Override intercept or read, or else onItsOwn");
  }

  private static boolean isSubmit(Method method) {
    return method.getName().equals("submit");
  }

  private void refuse(Predicate<Method> skipped, String advice) {
    for (Method method : overridden) {
      if (skipped.test(method)) {
        throw new IllegalStateException(
            wrapper.getName() + " overrides " + method.getName() + ", which " + advice);
      }
    }
  }
}
