package dev.headroom.spring;

import dev.headroom.Counter;
import dev.headroom.Outcome;
import dev.headroom.Stock;
import java.util.UUID;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.support.TransactionTemplate;

/** A running application with stock, and a table of its own rows. */
final class Shop implements AutoCloseable {
  final ConfigurableApplicationContext context;
  final SpringHeadroom headroom;
  final PlatformTransactionManager manager;
  final JdbcTemplate jdbc;

  Shop(App app) {
    context = app.start();
    headroom = context.getBean(SpringHeadroom.class);
    manager = context.getBean(PlatformTransactionManager.class);
    jdbc = new JdbcTemplate(context.getBean(DataSource.class));
    inTransaction(
        tx ->
            jdbc.execute(
                "CREATE TABLE IF NOT EXISTS note (id CHAR(36) PRIMARY KEY, text VARCHAR(20))"));
  }

  static String id() {
    return UUID.randomUUID().toString();
  }

  Counter itemWith(long units) {
    Counter item = Stock.named("warehouse").counter(id());
    headroom.onItsOwn().restock(id(), item.line(units)).orThrow();
    return item;
  }

  Outcome.Applied takeOne(Counter item) {
    return headroom.deduct(id(), item.line(1)).orThrow();
  }

  /** What every other connection sees. */
  long committed(Counter item) {
    return headroom.onItsOwn().balance(item).available().longValueExact();
  }

  void addNote(String id) {
    jdbc.update("INSERT INTO note (id) VALUES (?)", id);
  }

  boolean hasNote(String id) {
    return jdbc.queryForObject("SELECT COUNT(*) FROM note WHERE id = ?", Long.class, id) == 1;
  }

  TransactionTemplate template(Propagation propagation) {
    TransactionTemplate template = new TransactionTemplate(manager);
    template.setPropagationBehavior(propagation.value());
    return template;
  }

  void inTransaction(Consumer<TransactionStatus> work) {
    template(Propagation.REQUIRED).executeWithoutResult(work);
  }

  void inRolledBackTransaction(Runnable work) {
    inTransaction(
        tx -> {
          work.run();
          tx.setRollbackOnly();
        });
  }

  @Override
  public void close() {
    context.close();
  }
}
