package dev.headroom.jdbi.internal.dialect;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.statement.ColonPrefixSqlParser;
import org.jdbi.v3.core.statement.DefinedAttributeTemplateEngine;
import org.jdbi.v3.sqlobject.config.KeyColumn;
import org.jdbi.v3.sqlobject.config.UseSqlParser;
import org.jdbi.v3.sqlobject.config.UseTemplateEngine;
import org.jdbi.v3.sqlobject.config.ValueColumn;
import org.jdbi.v3.sqlobject.customizer.Define;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** What Headroom asks about the server and the session. Each dialect calls only its own. */
@UseSqlParser(ColonPrefixSqlParser.class)
@UseTemplateEngine(DefinedAttributeTemplateEngine.class)
public interface ServerQueries {
  @SqlQuery("SELECT <expression>")
  long number(@Define String expression);

  @SqlQuery("<select><column> FROM <table>")
  List<Integer> numbers(@Define String select, @Define String column, @Define String table);

  /** The handshake's version may be a proxy's. ProxySQL also answers a bare VERSION() itself. */
  @SqlQuery("SELECT CONCAT(VERSION(), '')")
  String mySqlVersion();

  /** Unlike a SELECT, this does not fail on a variable that the server does not have. */
  @SqlQuery(
      "SHOW VARIABLES WHERE Variable_name IN ('log_bin', 'sql_log_bin', 'binlog_format', 'wsrep_on', 'innodb_snapshot_isolation')")
  @KeyColumn("Variable_name")
  @ValueColumn("Value")
  Map<String, String> mySqlSettings();

  @SqlQuery("SELECT LENGTH(:text)")
  int lengthOnArrival(String text);

  /** The version table has no sharding strategy, so every shard answers. */
  @SqlQuery("SELECT @@transaction_isolation FROM headroom_schema")
  List<String> isolationOfEachShard();

  @SqlQuery("SELECT getdatabaseencoding()")
  String postgreSqlEncoding();

  /** Two indexes call this function, with the rights of whoever writes a row. */
  @SqlQuery(
      "SELECT quote_ident(current_user) WHERE NOT has_function_privilege(to_regprocedure('headroom_text(bytea)'), 'EXECUTE')")
  Optional<String> postgreSqlUserWhoLacksTheFunction();

  @SqlQuery("SELECT to_regclass(:table) IS NOT NULL")
  boolean postgreSqlHas(String table);

  @SqlQuery(
      "SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = to_regclass('headroom_schema') AND nspname <> current_schema()")
  Optional<String> postgreSqlLaterSchemaWithTheTables();

  /** Every other value of synchronous_commit waits for the local flush. */
  @SqlQuery(
      "SELECT name FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit') AND setting = 'off' ORDER BY name")
  List<String> postgreSqlFlushesThatAreOff();
}
