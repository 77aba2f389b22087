package dev.headroom.spring;

import static dev.headroom.spring.HeadroomProperties.checked;
import static dev.headroom.spring.HeadroomProperties.invalid;

import dev.headroom.Counter;
import dev.headroom.Limit;
import dev.headroom.Window;
import dev.headroom.spring.HeadroomProperties.DeclaredLimit;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.util.function.SingletonSupplier;

/** Makes a limit from its properties, and refuses any that would have no effect. */
record LimitDeclaration(String name, DeclaredLimit declared) {
  Limit toLimit(ConfigurableListableBeanFactory beans) {
    Limit.Builder named = checked("limits." + name, name, () -> Limit.named(name));
    Window window = window();
    BigDecimal gain = declared.refill();
    if (gain == null) {
      refuse("refill-every", declared.refillEvery(), "It needs headroom." + property("refill"));
      refuse("starting-with", declared.startingWith(), "It needs headroom." + property("refill"));
    }
    Limit limit =
        gain == null
            ? withAmount(window == null ? named : named.per(window), beans)
            : refilling(withAmount(named, beans), gain, window);
    Duration period = declared.refreshedEvery();
    if (declared.fixedPerWindow()) {
      refuse("refreshed-every", period, "A limit that is fixed per window is never refreshed");
      return checked(property("fixed-per-window"), true, limit::fixedPerWindow);
    }
    return period == null
        ? limit
        : checked(property("refreshed-every"), period, () -> limit.refreshedEvery(period));
  }

  private Limit refilling(Limit limit, BigDecimal gain, @Nullable Window window) {
    refuse("rolling", declared.rolling(), "For a steady refill, write 'refill-every' in its place");
    Duration every = declared.refillEvery();
    Limit refilling;
    if (window != null) {
      refuse("refill-every", every, "A refill has 'per' or 'refill-every', not both");
      refilling = checked(property("refill"), gain, () -> limit.refilling(gain, window));
    } else if (every != null) {
      checked(property("refill-every"), every, () -> limit.refilling(1, every));
      refilling = checked(property("refill"), gain, () -> limit.refilling(gain, every));
    } else {
      throw invalid(property("refill"), gain, "It needs 'refill-every', such as 30s, or 'per'");
    }
    BigDecimal start = declared.startingWith();
    return start == null
        ? refilling
        : checked(property("starting-with"), start, () -> refilling.startingWith(start));
  }

  private Limit withAmount(Limit.Builder limit, ConfigurableListableBeanFactory beans) {
    BigDecimal amount = declared.amount();
    String bean = declared.amountFrom();
    if (bean != null) {
      refuse("amount", amount, "A limit has 'amount' or 'amount-from', not both");
      return limit.of(function(bean.strip(), beans));
    }
    if (amount == null) {
      throw invalid(property("amount"), null, "A limit needs an amount, or 'amount-from'");
    }
    refuse(
        "refreshed-every",
        declared.refreshedEvery(),
        "Only an amount from 'amount-from' is refreshed. For a window, use 'per' or 'rolling'");
    return checked(property("amount"), amount, () -> limit.of(amount));
  }

  /** The bean is fetched at its first use, since it may itself depend on the limits. */
  @SuppressWarnings("unchecked") // The limit checks each answer.
  private Function<Counter, Number> function(String bean, ConfigurableListableBeanFactory beans) {
    if (!beans.containsBean(bean)
        || !beans.isTypeMatch(bean, Function.class)
        || hasOtherTypes(bean, beans)) {
      throw invalid(
          property("amount-from"),
          bean,
          "It must name a bean that is a Function<Counter, BigDecimal>");
    }
    SingletonSupplier<Function<Counter, Number>> function =
        SingletonSupplier.of(() -> (Function<Counter, Number>) beans.getBean(bean));
    return counter -> function.obtain().apply(counter);
  }

  /** A function with other type arguments would fail only when called. Unknown types pass. */
  private static boolean hasOtherTypes(String bean, ConfigurableListableBeanFactory beans) {
    if (!beans.containsBeanDefinition(bean)) {
      return false;
    }
    ResolvableType function =
        beans.getMergedBeanDefinition(bean).getResolvableType().as(Function.class);
    Class<?> result = function.getGeneric(1).toClass();
    return !function.getGeneric(0).toClass().isAssignableFrom(Counter.class)
        || !(result == Object.class || Number.class.isAssignableFrom(result));
  }

  private @Nullable Window window() {
    Window.Unit per = declared.per();
    Duration length = declared.rolling();
    if (per != null && per != Window.Unit.ROLLING) {
      refuse("rolling", length, "A limit has 'per' or 'rolling', not both");
      return calendar(per);
    }
    if (length == null && per != null) {
      throw invalid(property("rolling"), null, "A rolling window needs a length, such as 24h");
    }
    String reason =
        length == null
            ? "It needs headroom." + property("per") + ", such as day"
            : "A rolling window follows no calendar";
    refuse("zone", declared.zone(), reason);
    refuse("starting-at", declared.startingAt(), reason);
    refuse("starting-on", declared.startingOn(), reason);
    refuse("times", declared.times(), reason);
    refuse("counted-from", declared.countedFrom(), reason);
    return length == null
        ? null
        : checked(property("rolling"), length, () -> Window.rolling(length));
  }

  private Window calendar(Window.Unit per) {
    ZoneId zone = declared.zone();
    if (zone == null) {
      throw invalid(property("zone"), null, "A limit with 'per' needs a zone, such as UTC");
    }
    Window onDay =
        starting(
            multiple(new Window(per, zone)),
            "starting-on",
            declared.startingOn(),
            WindowStarts::on);
    return starting(onDay, "starting-at", declared.startingAt(), WindowStarts::at);
  }

  private Window multiple(Window one) {
    Integer times = declared.times();
    String anchor = declared.countedFrom();
    if (times == null) {
      refuse("counted-from", anchor, "It needs headroom." + property("times"));
      return one;
    }
    Window several = checked(property("times"), times, () -> one.times(times));
    return starting(
        several,
        "counted-from",
        anchor,
        (unused, text) -> one.times(times, WindowStarts.date(text)));
  }

  private Window starting(
      Window window,
      String setting,
      @Nullable String text,
      BiFunction<Window, String, Window> start) {
    return text == null
        ? window
        : checked(property(setting), text, () -> start.apply(window, text.strip()));
  }

  private void refuse(String setting, @Nullable Object value, String reason) {
    if (value != null) {
      throw invalid(property(setting), value, reason);
    }
  }

  private String property(String setting) {
    return "limits." + name + "." + setting;
  }
}
