package dev.headroom.spring;

import static java.util.Objects.requireNonNull;

import io.micrometer.context.ThreadLocalAccessor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestAttributesThreadLocalAccessor;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/**
 * Lends the web request to another thread. Loaded only if servlets are present.
 *
 * <p>Spring's own accessor lends a snapshot, which can still be read after the controller has
 * returned. But nothing destroys the request-scoped beans that are made through that snapshot, and
 * the accessor leaves a snapshot on the request's own thread too.
 */
final class WebRequestAccessor implements ThreadLocalAccessor<WebRequestAccessor.Loan> {
  private final RequestAttributesThreadLocalAccessor snapshots =
      new RequestAttributesThreadLocalAccessor();

  /** What a thread has, and what another thread gets for it. */
  record Loan(RequestAttributes own, RequestAttributes lent) {}

  @Override
  public Object key() {
    return WebRequestAccessor.class;
  }

  @Override
  public @Nullable Loan getValue() {
    RequestAttributes own = RequestContextHolder.getRequestAttributes();
    if (own instanceof ServletRequestAttributes request && !(own instanceof Lent)) {
      return new Loan(own, new Lent(request, requireNonNull(snapshots.getValue())));
    }
    return own == null ? null : new Loan(own, own);
  }

  @Override
  public void setValue(Loan loan) {
    RequestContextHolder.setRequestAttributes(loan.lent());
  }

  @Override
  public void setValue() {
    RequestContextHolder.resetRequestAttributes();
  }

  @Override
  public void restore(Loan previous) {
    RequestContextHolder.setRequestAttributes(previous.own());
  }

  /** Reads the snapshot, and changes the request itself. */
  private static final class Lent extends ServletRequestAttributes {
    private final RequestAttributes request;
    private final RequestAttributes snapshot;

    Lent(ServletRequestAttributes request, RequestAttributes snapshot) {
      super(request.getRequest(), request.getResponse());
      this.request = request;
      this.snapshot = snapshot;
    }

    @Override
    public @Nullable Object getAttribute(String name, int scope) {
      return snapshot.getAttribute(name, scope);
    }

    @Override
    public String[] getAttributeNames(int scope) {
      return snapshot.getAttributeNames(scope);
    }

    @Override
    public void setAttribute(String name, Object value, int scope) {
      request.setAttribute(name, value, scope);
    }

    @Override
    public void removeAttribute(String name, int scope) {
      request.removeAttribute(name, scope);
    }

    @Override
    public void registerDestructionCallback(String name, Runnable callback, int scope) {
      request.registerDestructionCallback(name, callback, scope);
    }
  }
}
