package dev.headroom.spi;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Headroom;
import dev.headroom.Maintenance;
import dev.headroom.Outcome;
import dev.headroom.Write;
import dev.headroom.internal.engine.DecoratedWrite;
import dev.headroom.internal.engine.ForwardingAsync;
import java.util.function.Function;

/** One tenant's view of a wrapper. Each call goes through the wrapper, and then to the tenant. */
final class TenantView extends ForwardingHeadroom {
  private final ForwardingHeadroom wrapper;
  private final String tenant;
  private final Headroom unwrapped;

  TenantView(ForwardingHeadroom wrapper, String tenant) {
    this.wrapper = wrapper;
    this.tenant = tenant;
    this.unwrapped = wrapper.delegate().tenant(tenant);
  }

  @Override
  protected Headroom delegate() {
    return unwrapped;
  }

  @Override
  public Outcome submit(Write write) {
    return wrapper.submit(new DecoratedWrite.InTenant(write, tenant));
  }

  @Override
  protected <T> T write(Function<Headroom, T> call) {
    return wrapper.write(h -> call.apply(h.tenant(tenant)));
  }

  @Override
  protected <T> T read(Function<Headroom, T> call) {
    return wrapper.read(h -> call.apply(h.tenant(tenant)));
  }

  @Override
  public Headroom tenant(String other) {
    return wrapper.tenant(other);
  }

  @Override
  public AsyncHeadroom async() {
    AsyncHeadroom async = wrapper.async();
    return new ForwardingAsync(
        async, write -> async.submit(new DecoratedWrite.InTenant(write, tenant)));
  }

  @Override
  public Headroom onItsOwn() {
    return wrapper.onItsOwn().tenant(tenant);
  }

  @Override
  public Maintenance maintenance() {
    return wrapper.maintenance();
  }
}
