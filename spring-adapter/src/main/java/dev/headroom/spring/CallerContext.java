package dev.headroom.spring;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import org.jspecify.annotations.Nullable;
import org.springframework.context.i18n.LocaleContextThreadLocalAccessor;
import org.springframework.util.ClassUtils;

/**
 * The caller's thread-locals and class loader, captured for the thread that runs its code.
 *
 * @param basics the MDC, the locale and the web request, which no library registers
 * @param registered the trace, the security context, and what the application has registered
 */
record CallerContext(
    @Nullable ClassLoader loader, ContextSnapshot basics, ContextSnapshot registered) {
  static final String REQUEST_ACCESSOR =
      "org.springframework.web.context.request.RequestAttributesThreadLocalAccessor";

  private static final ContextSnapshotFactory BASICS = snapshotsOf(basicRegistry());
  private static final ContextSnapshotFactory REGISTERED =
      snapshotsOf(ContextRegistry.getInstance());

  private static ContextRegistry basicRegistry() {
    ContextRegistry registry =
        new ContextRegistry()
            .registerThreadLocalAccessor(new Slf4jThreadLocalAccessor())
            .registerThreadLocalAccessor(new LocaleContextThreadLocalAccessor());
    ClassLoader loader = CallerContext.class.getClassLoader();
    if (ClassUtils.isPresent("jakarta.servlet.Servlet", loader)
        && ClassUtils.isPresent(REQUEST_ACCESSOR, loader)) {
      registry.registerThreadLocalAccessor(new WebRequestAccessor());
    }
    return registry;
  }

  /** A value that the caller has not set is cleared, so that it never sees another caller's. */
  private static ContextSnapshotFactory snapshotsOf(ContextRegistry registry) {
    return ContextSnapshotFactory.builder().contextRegistry(registry).clearMissing(true).build();
  }

  static CallerContext capture() {
    return new CallerContext(
        Thread.currentThread().getContextClassLoader(),
        BASICS.captureAll(),
        REGISTERED.captureAll());
  }

  /** Keeps only the class loader, for code that serves many callers. */
  CallerContext anonymous() {
    return new CallerContext(loader, BASICS.captureFrom(), REGISTERED.captureFrom());
  }

  ContextSnapshot.Scope open() {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    ContextSnapshot.Scope outer = basics.setThreadLocals();
    ContextSnapshot.Scope inner = registered.setThreadLocals();
    thread.setContextClassLoader(loader);
    return () -> {
      try (outer;
          inner) {
        thread.setContextClassLoader(before);
      }
    };
  }
}
