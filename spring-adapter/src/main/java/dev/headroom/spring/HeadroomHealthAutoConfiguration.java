package dev.headroom.spring;

import dev.headroom.Headroom;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Supplies the health indicator {@code headroom}, in whichever of Boot's two APIs is present. */
@AutoConfiguration(after = HeadroomAutoConfiguration.class)
@ConditionalOnSingleCandidate(Headroom.class)
public final class HeadroomHealthAutoConfiguration {
  private static final String INDICATOR = "headroomHealthIndicator";

  HeadroomHealthAutoConfiguration() {}

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(org.springframework.boot.actuate.health.HealthIndicator.class)
  @org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator(
      "headroom")
  @ConditionalOnMissingBean(name = INDICATOR)
  @Import(HealthCheck.class)
  static final class OnBoot3 {
    @Bean(INDICATOR)
    org.springframework.boot.actuate.health.HealthIndicator indicator(
        HealthCheck check, Headroom headroom) {
      return () -> {
        HealthCheck.Result result = check.of(headroom);
        return org.springframework.boot.actuate.health.Health.status(result.status())
            .withDetails(result.details())
            .build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(org.springframework.boot.health.contributor.HealthIndicator.class)
  @org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator(
      "headroom")
  @ConditionalOnMissingBean(name = INDICATOR)
  @Import(HealthCheck.class)
  static final class OnBoot4 {
    @Bean(INDICATOR)
    org.springframework.boot.health.contributor.HealthIndicator indicator(
        HealthCheck check, Headroom headroom) {
      return () -> {
        HealthCheck.Result result = check.of(headroom);
        return org.springframework.boot.health.contributor.Health.status(result.status())
            .withDetails(result.details())
            .build();
      };
    }
  }
}
