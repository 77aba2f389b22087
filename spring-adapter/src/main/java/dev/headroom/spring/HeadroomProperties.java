package dev.headroom.spring;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.HeadroomBuilder;
import dev.headroom.Window;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.boot.sql.init.DatabaseInitializationMode;

/**
 * The {@code headroom.*} properties. A property that is not set keeps the default of {@link
 * HeadroomBuilder}. An unknown property is an error, because a misspelt {@code per} would make a
 * limit that never resets.
 *
 * @param installSchema When to create Headroom's tables if they are missing.
 * @param timeout How long a write on its own may take, with queueing and retries.
 * @param queueCapacity How many calls may wait for an answer before more are refused.
 * @param maxBatchSize Maximum number of requests in one transaction.
 * @param maxTransactions Maximum number of batches that run at once.
 * @param sweeper Whether expired holds are given back in the background.
 * @param sweepInterval Pause of the sweeper once it has caught up.
 * @param sweepChunk Maximum number of hold lines in one sweep.
 * @param retention Age at which requests and history are deleted. A deleted id can be applied
 *     again. If not set, or "none", nothing is ever deleted.
 * @param pool Headroom's own connections.
 * @param limits Limits by name, served by the Limits bean.
 */
@ConfigurationProperties(prefix = "headroom", ignoreUnknownFields = false)
public record HeadroomProperties(
    @DefaultValue("embedded") DatabaseInitializationMode installSchema,
    @Nullable Duration timeout,
    @Nullable Integer queueCapacity,
    @Nullable Integer maxBatchSize,
    @Nullable Integer maxTransactions,
    @Nullable Boolean sweeper,
    @Nullable Duration sweepInterval,
    @Nullable Integer sweepChunk,
    @Nullable Duration retention,
    @DefaultValue Pool pool,
    @DefaultValue Map<String, DeclaredLimit> limits) {

  /**
   * The pool for calls that join no transaction.
   *
   * @param maxSize Maximum number of connections that Headroom opens in addition to the
   *     application's.
   * @param url JDBC URL of the application's database. If not set, the settings of the
   *     application's DataSource are copied.
   * @param username User for the URL.
   * @param password Password for the URL.
   */
  public record Pool(
      @DefaultValue("10") int maxSize,
      @Nullable String url,
      @Nullable String username,
      @Nullable String password) {
    /** Leaves out the credentials, which the URL may hold too. */
    @Override
    public String toString() {
      return "Pool[maxSize=" + maxSize + "]";
    }
  }

  /**
   * One limit.
   *
   * @param amount How much each key may use.
   * @param amountFrom Name of a Function bean that gives a Counter's amount, in place of a
   *     constant.
   * @param refreshedEvery How long a result of that bean is cached. If not set, one minute.
   * @param fixedPerWindow Whether an amount from that bean or from withLimit is kept until the
   *     window ends.
   * @param per Period after which the limit starts again. A limit without a period, a rolling
   *     length or a refill never resets.
   * @param zone Time zone whose calendar the period follows. Required with a period.
   * @param startingAt Local time at which a day, week, month or year begins, such as 04:00.
   * @param startingOn First day of a week (sunday), of a month (1 to 31, or last) or of a year
   *     (04-06, month first).
   * @param rolling Length of a rolling window, such as 24h, in place of a period.
   * @param times How many periods make one window, such as 3 months for a quarter.
   * @param countedFrom Date from which windows of several periods are counted, such as 2027-01-04.
   *     If not set, 1970.
   * @param refill How much a key regains, up to the amount: at the start of each window, or
   *     steadily over each refill-every.
   * @param refillEvery Time in which a key steadily gains one refill, such as 30s, in place of a
   *     period.
   * @param startingWith What a key of a refilling limit has at first. If not set, the amount.
   */
  public record DeclaredLimit(
      @Nullable BigDecimal amount,
      @Nullable String amountFrom,
      @Nullable Duration refreshedEvery,
      boolean fixedPerWindow,
      Window.@Nullable Unit per,
      @Nullable ZoneId zone,
      @Nullable String startingAt,
      @Nullable String startingOn,
      @Nullable Duration rolling,
      @Nullable Integer times,
      @Nullable String countedFrom,
      @Nullable BigDecimal refill,
      @Nullable Duration refillEvery,
      @Nullable BigDecimal startingWith) {}

  void applyTo(HeadroomBuilder<?> builder) {
    set("timeout", timeout, builder::timeout);
    set("queue-capacity", queueCapacity, builder::queueCapacity);
    set("max-batch-size", maxBatchSize, builder::maxBatchSize);
    set("max-transactions", maxTransactions, builder::maxTransactions);
    set("sweeper", sweeper, builder::sweeper);
    set("sweep-interval", sweepInterval, builder::sweepInterval);
    set("sweep-chunk", sweepChunk, builder::sweepChunk);
    set("retention", retention, builder::retention);
  }

  private static <T> void set(String property, @Nullable T value, Function<T, ?> setter) {
    if (value != null) {
      checked(property, value, () -> setter.apply(value));
    }
  }

  /** Lets the library check the value, and adds the property's name to its exception. */
  @CanIgnoreReturnValue
  static <T> T checked(String property, Object value, Supplier<T> use) {
    try {
      return use.get();
    } catch (IllegalArgumentException e) {
      throw invalid(property, value, String.valueOf(e.getMessage()));
    }
  }

  static RuntimeException invalid(String property, @Nullable Object value, String reason) {
    return new InvalidConfigurationPropertyValueException("headroom." + property, value, reason);
  }
}
