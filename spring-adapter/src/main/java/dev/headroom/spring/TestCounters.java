package dev.headroom.spring;

import java.util.List;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Erases Headroom's data between tests that commit. {@link AutoConfigureHeadroom} adds this bean.
 */
public final class TestCounters {
  private static final List<String> TABLES =
      List.of("headroom_hold", "headroom_ledger", "headroom_counter");

  private final SpringHeadroom headroom;

  private TestCounters(SpringHeadroom headroom) {
    this.headroom = headroom;
  }

  /**
   * Erases every tenant's counters, holds, ids and history, and commits. It also drops the cached
   * results of limit functions. In a test that has a transaction, call it before the first write.
   * Otherwise it waits for that write's locks.
   */
  public void wipe() {
    // Spring takes the wrapper for another DataSource, so this commits outside the test's
    // transaction.
    DataSource apart = new DelegatingDataSource(headroom.dataSource());
    JdbcTemplate jdbc = new JdbcTemplate(apart);
    new TransactionTemplate(new JdbcTransactionManager(apart))
        .executeWithoutResult(
            // With sql_safe_updates, MySQL wants a condition.
            status ->
                TABLES.forEach(
                    table -> jdbc.update("DELETE FROM " + table + " WHERE tenant >= ''")));
    headroom.dropCachedLimits();
  }

  @AutoConfiguration(after = HeadroomAutoConfiguration.class)
  static final class Setup {
    @Bean
    @Lazy(false)
    TestCounters headroomTestCounters(SpringHeadroom headroom) {
      headroom.expectTestTransactions();
      return new TestCounters(headroom);
    }
  }
}
