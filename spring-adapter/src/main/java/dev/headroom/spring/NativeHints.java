package dev.headroom.spring;

import com.zaxxer.hikari.HikariConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.statement.ColonPrefixSqlParser;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.ClassUtils;

/**
 * What a native image must keep for Headroom. Jdbi brings hints for its own classes. It runs while
 * the image is built, so it can look for types on the class path.
 */
final class NativeHints implements RuntimeHintsRegistrar {
  /** {@code inTransaction} and writers are given proxies of these types. */
  private static final List<Class<?>> WATCHED =
      List.of(
          Connection.class,
          Statement.class,
          PreparedStatement.class,
          CallableStatement.class,
          ResultSet.class,
          DatabaseMetaData.class);

  /**
   * Caffeine loads a cache's class and its nodes' by name: by size, by weight, weak keys, weak
   * values.
   */
  private static final List<String> CACHES =
      List.of("SSMS", "PSMS", "SSMW", "PSMW", "WS", "FS", "SI", "PW");

  /** Their packages are not exported. */
  private static final List<String> SQL_OBJECTS =
      List.of(
          "dev.headroom.jdbi.internal.sql.Queries",
          "dev.headroom.jdbi.internal.dialect.ServerQueries");

  @Override
  public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
    hints.resources().registerPattern("dev/headroom/jdbi/schema/*/*.sql");
    WATCHED.forEach(type -> proxy(hints, type));
    SQL_OBJECTS.forEach(name -> proxy(hints, ClassUtils.resolveClassName(name, loader)));

    // The queries name it, and it is missing from Jdbi's own hints.
    hints
        .reflection()
        .registerType(ColonPrefixSqlParser.class, MemberCategory.INVOKE_DECLARED_CONSTRUCTORS);

    hints.reflection().registerTypeIfPresent(loader, CallerContext.REQUEST_ACCESSOR);
    for (String hasInitializer :
        List.of("JpaTransactionManager", "AbstractEntityManagerFactoryBean")) {
      hints
          .reflection()
          .registerTypeIfPresent(
              loader,
              "org.springframework.orm.jpa." + hasInitializer,
              MemberCategory.DECLARED_FIELDS);
    }

    // Copying the application's pool goes over the fields of its settings.
    hints.reflection().registerType(HikariConfig.class, MemberCategory.DECLARED_FIELDS);
    for (String name : CACHES) {
      Class<?> type =
          ClassUtils.resolveClassName("com.github.benmanes.caffeine.cache." + name, loader);
      // Their fields are reached through VarHandles, those of their ancestors too.
      for (; type != Object.class; type = type.getSuperclass()) {
        hints
            .reflection()
            .registerType(
                type, MemberCategory.INVOKE_DECLARED_CONSTRUCTORS, MemberCategory.DECLARED_FIELDS);
      }
    }

    // For JSON, wherever the application writes it.
    for (Class<?> type : typesIn("dev.headroom", loader)) {
      if (type.isRecord() || type.isEnum() || type.isSealed()) {
        hints
            .reflection()
            .registerType(
                type,
                MemberCategory.INVOKE_PUBLIC_METHODS,
                MemberCategory.INVOKE_DECLARED_CONSTRUCTORS,
                MemberCategory.DECLARED_FIELDS);
      }
      if (type.isSealed()) {
        for (Class<?> permitted : type.getPermittedSubclasses()) {
          hints.reflection().registerType(permitted, MemberCategory.INVOKE_PUBLIC_METHODS);
        }
      }
    }
  }

  private static void proxy(RuntimeHints hints, Class<?> type) {
    hints.proxies().registerJdkProxy(type);
    hints.reflection().registerType(type, MemberCategory.INVOKE_PUBLIC_METHODS);
  }

  private static List<Class<?>> typesIn(String pkg, @Nullable ClassLoader loader) {
    List<Class<?>> types = new ArrayList<>();
    try {
      for (Resource file :
          new PathMatchingResourcePatternResolver(loader)
              .getResources("classpath*:" + pkg.replace('.', '/') + "/*.class")) {
        types.add(
            ClassUtils.resolveClassName(
                pkg + "." + String.valueOf(file.getFilename()).replace(".class", ""), loader));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return types;
  }
}
