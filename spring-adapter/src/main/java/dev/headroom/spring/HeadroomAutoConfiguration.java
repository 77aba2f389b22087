package dev.headroom.spring;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.metrics.micrometer.MicrometerMetricsTrackerFactory;
import dev.headroom.Headroom;
import dev.headroom.HeadroomListener;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.micrometer.HeadroomMetrics;
import dev.headroom.micrometer.HeadroomObservations;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.sql.SQLException;
import java.time.Clock;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.jdbc.EmbeddedDatabaseConnection;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;

/**
 * Supplies {@link SpringHeadroom}, {@link Limits}, metrics and traces, unless the application does.
 */
// By name, since Boot 4 moved these classes. Each pair is Boot 3's, then Boot 4's.
@AutoConfiguration(
    afterName = {
      "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration",
      "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration",
      "org.springframework.boot.actuate.autoconfigure.metrics.CompositeMeterRegistryAutoConfiguration",
      "org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration",
      "org.springframework.boot.actuate.autoconfigure.observation.ObservationAutoConfiguration",
      "org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration"
    })
@ImportRuntimeHints(NativeHints.class)
@EnableConfigurationProperties(HeadroomProperties.class)
public final class HeadroomAutoConfiguration {
  HeadroomAutoConfiguration() {}

  // Never lazy: a first use inside a transaction would have to start Headroom there.
  @Bean
  @Lazy(false)
  @ConditionalOnMissingBean(Headroom.class)
  @ConditionalOnSingleCandidate(DataSource.class)
  @DependsOnDatabaseInitialization
  SpringHeadroom headroom(
      DataSource dataSource,
      HeadroomProperties properties,
      ObjectProvider<Clock> clock,
      ObjectProvider<HeadroomListener> listeners,
      ObjectProvider<HeadroomCustomizer> customizers,
      ObjectProvider<PoolMetrics> poolMetrics)
      throws SQLException {
    JdbiHeadroom.Builder builder =
        JdbiHeadroom.builderOnOwnPool(
            () -> {
              HikariDataSource pool = OwnPool.beside(dataSource, properties.pool());
              poolMetrics.ifAvailable(metrics -> metrics.measure(pool));
              return pool;
            });
    properties.applyTo(builder);
    // A pool of its own, since Headroom's cannot start before the customizers have set the timeout.
    try (HikariDataSource probe = OwnPool.beside(dataSource, properties.pool())) {
      probe.setMaximumPoolSize(1);
      OwnPool.requireSameSchema(dataSource, probe);
      boolean install =
          switch (properties.installSchema()) {
            case ALWAYS -> true;
            case EMBEDDED -> EmbeddedDatabaseConnection.isEmbedded(probe);
            case NEVER -> false;
          };
      if (install) {
        builder.installSchema();
      }
    }
    builder.callersTransaction(SpringHeadroom::isInTransaction);
    clock.ifUnique(builder::clock);
    listeners.orderedStream().forEach(builder::listener);
    customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
    return new SpringHeadroom(builder.build(), dataSource);
  }

  @Bean
  static ConfigurationPropertiesBindHandlerAdvisor headroomPlainValues() {
    return PlainValues::new;
  }

  @Bean
  @Lazy(false)
  @ConditionalOnMissingBean
  Limits headroomLimits(HeadroomProperties properties, ConfigurableListableBeanFactory beans) {
    return new Limits(
        properties.limits().entrySet().stream()
            .map(
                declared ->
                    new LimitDeclaration(declared.getKey(), declared.getValue()).toLimit(beans))
            .toList());
  }

  @Bean
  static ManagerWatch headroomTransactionManagerWatch() {
    return new ManagerWatch();
  }

  /** Watches every manager bean. Boot's customizers would reach only the one that Boot creates. */
  static final class ManagerWatch implements BeanPostProcessor, PriorityOrdered {
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
      if (bean instanceof AbstractPlatformTransactionManager manager) {
        SpringHeadroom.watch(manager);
      }
      return bean;
    }

    @Override
    public int getOrder() {
      return LOWEST_PRECEDENCE;
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterRegistry.class)
  static final class Metrics {
    @Bean
    @ConditionalOnBean(MeterRegistry.class)
    @ConditionalOnMissingBean
    HeadroomMetrics headroomMetrics(MeterRegistry registry) {
      return new HeadroomMetrics(registry);
    }

    @Bean
    @ConditionalOnBean(MeterRegistry.class)
    PoolMetrics headroomPoolMetrics(MeterRegistry registry) {
      return pool -> {
        // A copy keeps the choice that the application made for its own pool.
        if (pool.getMetricRegistry() == null && pool.getMetricsTrackerFactory() == null) {
          pool.setMetricsTrackerFactory(new MicrometerMetricsTrackerFactory(registry));
        }
      };
    }
  }

  /** Boot measures only the pools that are beans. */
  interface PoolMetrics {
    void measure(HikariDataSource pool);
  }

  @Bean
  @ConditionalOnBean(ObservationRegistry.class)
  @ConditionalOnMissingBean
  HeadroomObservations headroomObservations(ObservationRegistry registry) {
    return new HeadroomObservations(registry);
  }
}
