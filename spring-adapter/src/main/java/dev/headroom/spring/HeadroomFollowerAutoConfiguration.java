package dev.headroom.spring;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.PlatformTransactionManager;

/** Runs each {@link HeadroomFollower}, and gives all followers the application's transactions. */
@AutoConfiguration(after = HeadroomAutoConfiguration.class)
public final class HeadroomFollowerAutoConfiguration {
  HeadroomFollowerAutoConfiguration() {}

  @Bean
  AnnotatedFollowers headroomFollowers(ConfigurableListableBeanFactory beans) {
    return new AnnotatedFollowers(beans);
  }

  @Bean
  static Managers headroomFollowerManagers(ObjectProvider<PlatformTransactionManager> managers) {
    return new Managers(managers);
  }

  /** Passes the managers to every {@link SpringHeadroom} bean, before a follower can start. */
  static final class Managers implements BeanPostProcessor, SmartInitializingSingleton {
    private final ObjectProvider<PlatformTransactionManager> provider;
    private final CompletableFuture<List<PlatformTransactionManager>> all =
        new CompletableFuture<>();

    Managers(ObjectProvider<PlatformTransactionManager> provider) {
      this.provider = provider;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
      if (bean instanceof SpringHeadroom headroom) {
        headroom.runFollowersIn(all);
      }
      return bean;
    }

    @Override
    public void afterSingletonsInstantiated() {
      all.complete(
          Stream.concat(Stream.ofNullable(provider.getIfUnique()), provider.orderedStream())
              .distinct()
              .toList());
    }
  }
}
