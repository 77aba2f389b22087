package dev.headroom.jdbi.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headroom.NotAppliedException;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Once a connection is lost, all else on it fails too, and those failures say nothing of why. */
class LostAtStartTest {
  private static final String CAUSE = "The server is shutting down";

  @ParameterizedTest
  @EnumSource(DatabaseKind.class)
  void whereverTheServerIsLostThatIsTheCause(DatabaseKind kind) {
    String url = OldDatabase.of(kind).url();

    assertThat(lossesUntilItStarts(url)).as("in the upgrade").isGreaterThan(10);
    assertThat(lossesUntilItStarts(url)).as("in a plain start").isGreaterThan(2);
  }

  /** Each start gets one request further than the last, and resumes what that one left. */
  private static int lossesUntilItStarts(String url) {
    SoftAssertions softly = new SoftAssertions();
    for (int requests = 0; requests < 200; requests++) {
      DataSource source =
          losing(DataSource.class, new DriverManagerDataSource(url), new AtomicInteger(requests));
      Throwable failure =
          catchThrowable(
              () -> JdbiHeadroom.builder(source).installSchema().sweeper(false).build().close());
      if (failure == null) {
        softly.assertAll();
        return requests;
      }
      softly
          .assertThat(failure)
          .as("lost after %s requests", requests)
          .isInstanceOf(NotAppliedException.class)
          .hasMessageEndingWith(CAUSE)
          .hasRootCauseMessage(CAUSE);
    }
    throw new AssertionError("It never started");
  }

  private static <T> T losing(Class<T> type, Object real, AtomicInteger requestsLeft) {
    return type.cast(
        Proxy.newProxyInstance(
            LostAtStartTest.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (method.getName().matches("execute.*|commit")
                  && requestsLeft.getAndDecrement() == 0) {
                throw lose(real instanceof Statement s ? s.getConnection() : (Connection) real);
              }
              try {
                Object result = method.invoke(real, arguments);
                Class<?> returned = method.getReturnType();
                return returned == Connection.class || Statement.class.isAssignableFrom(returned)
                    ? losing(returned, result, requestsLeft)
                    : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  private static SQLException lose(Connection connection) throws SQLException {
    connection.close();
    return new SQLNonTransientConnectionException(CAUSE, "08S01");
  }
}
