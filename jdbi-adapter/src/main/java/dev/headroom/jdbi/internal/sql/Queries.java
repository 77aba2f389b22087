package dev.headroom.jdbi.internal.sql;

import dev.headroom.spi.CounterRow;
import dev.headroom.spi.LedgerRow;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.statement.ColonPrefixSqlParser;
import org.jdbi.v3.core.statement.DefinedAttributeTemplateEngine;
import org.jdbi.v3.sqlobject.config.UseSqlParser;
import org.jdbi.v3.sqlobject.config.UseTemplateEngine;
import org.jdbi.v3.sqlobject.customizer.Define;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/**
 * The reads of a fixed shape. Each goes along one index, in that index's order, and stops at its
 * limit. The dialect defines how a SELECT begins, and how a table is tied to its primary key.
 */
@UseSqlParser(ColonPrefixSqlParser.class)
@UseTemplateEngine(DefinedAttributeTemplateEngine.class)
public interface Queries {
  String PAGES =
      "<select>tenant, <subject>, position, token, written_at, body FROM headroom_ledger<primary> WHERE tenant = :tenant AND kind = 'H'";
  String IN_ORDER = " ORDER BY tenant, kind, subject, position LIMIT :max";

  @SqlQuery(PAGES + " AND subject = :counter AND position > :after" + IN_ORDER)
  List<LedgerRow.OfHistory> pagesAfter(String tenant, byte[] counter, long after, int max);

  @SqlQuery(
      PAGES
          + " AND subject = :counter AND position < :before"
          + " ORDER BY tenant DESC, kind DESC, subject DESC, position DESC LIMIT :max")
  List<LedgerRow.OfHistory> pagesBefore(String tenant, byte[] counter, long before, int max);

  @SqlQuery(PAGES + " AND subject > :after AND subject <= :last" + IN_ORDER)
  List<LedgerRow.OfHistory> scanPages(String tenant, byte[] after, byte[] last, int max);

  @SqlQuery(
      "<select>"
          + Rows.COUNTER_COLUMNS
          + " FROM headroom_counter WHERE next_due <= :now ORDER BY next_due LIMIT :max")
  List<CounterRow> scanDueCounters(long now, int max);

  @SqlQuery("<select>tenant FROM <table><primary> WHERE tenant > :after ORDER BY tenant LIMIT 1")
  Optional<String> nextTenant(@Define String table, String after);
}
