package dev.headroom.model.stock;

import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Sets the seed and the number of tries of the properties of stock. */
public final class Tries implements AroundPropertyHook {
  /** A test class that has this hook. */
  public interface Usual {
    /** Returns how many stories each property tries in an ordinary build. */
    int tries();
  }

  @Override
  public PropertyExecutionResult aroundProperty(
      PropertyLifecycleContext context, PropertyExecutor property) throws Throwable {
    int usual = ((Usual) context.testInstance()).tries();
    context.attributes().setTries(Integer.getInteger("headroom.stock.tries", usual));
    context.attributes().setSeed(System.getProperty("headroom.stock.seed", "1"));
    context.attributes().setEdgeCases(EdgeCasesMode.NONE);
    return property.execute();
  }
}
