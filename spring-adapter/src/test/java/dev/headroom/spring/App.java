package dev.headroom.spring;

import dev.headroom.testservers.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.beans.factory.config.BeanDefinitionCustomizer;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;

/** Starts a real Boot application, using only what Boot 3.5 and 4 have in common. */
final class App {
  private static final String HIBERNATE =
      "org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration,"
          + "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration";

  @EnableAutoConfiguration
  static class Root {}

  @ImportAutoConfiguration(HeadroomAutoConfiguration.class)
  static class StarterOnly {}

  private final List<String> arguments = new ArrayList<>();
  private final List<Consumer<GenericApplicationContext>> beans = new ArrayList<>();
  private Class<?> root = Root.class;
  private final Map<String, Object> variables = new HashMap<>();
  private boolean jpa;
  private boolean flyway;

  private App() {}

  /** With nothing set, Boot makes an H2 database in memory. */
  static App embedded() {
    return new App();
  }

  static App on(String url) {
    return new App().with("spring.datasource.url=" + url);
  }

  static App onNewDatabase() {
    return on(TestServer.primary().newDatabase()).with("headroom.install-schema=always");
  }

  App with(String... properties) {
    for (String property : properties) {
      arguments.add("--" + property);
    }
    return this;
  }

  App withVariable(String name, String value) {
    variables.put(name, value);
    return this;
  }

  App withFile(Path folder, String name, String text) throws IOException {
    Path file = Files.writeString(folder.resolve(name), text);
    return with("spring.config.additional-location=" + file.toUri());
  }

  /** Leaves out the rest of Boot, as a test slice does, which starts much sooner. */
  App starterOnly() {
    root = StarterOnly.class;
    return withBean(
        DataSource.class,
        new EmbeddedDatabaseBuilder().setType(EmbeddedDatabaseType.H2).generateUniqueName(true)
            ::build);
  }

  /** Has no DataSource, so it only reads the properties. */
  static App propertiesOnly() {
    App app = new App();
    app.root = StarterOnly.class;
    return app;
  }

  App withJpa() {
    jpa = true;
    return this;
  }

  App withFlyway() {
    flyway = true;
    return this;
  }

  <T> App withBean(Class<T> type, Supplier<T> bean, BeanDefinitionCustomizer... customizers) {
    String name = "bean" + beans.size();
    beans.add(context -> context.registerBean(name, type, bean, customizers));
    return this;
  }

  App withBean(Class<?> type) {
    beans.add(context -> context.registerBean(type));
    return this;
  }

  ConfigurableApplicationContext start() {
    List<String> all = new ArrayList<>(arguments);
    all.add("--spring.flyway.enabled=" + flyway);
    if (!jpa) {
      all.add("--spring.autoconfigure.exclude=" + HIBERNATE);
    }
    ApplicationContextInitializer<GenericApplicationContext> register =
        context -> beans.forEach(bean -> bean.accept(context));
    SpringApplication application = new SpringApplication(root);
    application.addInitializers(register);
    StandardEnvironment environment = new StandardEnvironment();
    String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    environment
        .getPropertySources()
        .replace(name, new SystemEnvironmentPropertySource(name, variables));
    application.setEnvironment(environment);
    return application.run(all.toArray(String[]::new));
  }
}
