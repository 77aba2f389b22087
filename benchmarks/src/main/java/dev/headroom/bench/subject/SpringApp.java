package dev.headroom.bench.subject;

import static java.util.Objects.requireNonNull;

import dev.headroom.Headroom;
import dev.headroom.bench.servers.Sandbox;
import dev.headroom.bench.servers.Site;
import dev.headroom.spring.HeadroomAutoConfiguration;
import dev.headroom.spring.SpringHeadroom;
import java.util.function.Function;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The starter's auto-configuration with its default properties, on Headroom's tables. */
final class SpringApp {
  final SpringHeadroom bean;
  private final TransactionTemplate transactions;

  SpringApp(Site site, Sandbox database) {
    AnnotationConfigApplicationContext context = site.own(start(database));
    bean = context.getBean(SpringHeadroom.class);
    transactions = new TransactionTemplate(context.getBean(JdbcTransactionManager.class));
  }

  /** Spring finds the starter's classes through the thread, and must find this build's. */
  private static AnnotationConfigApplicationContext start(Sandbox database) {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    thread.setContextClassLoader(SpringApp.class.getClassLoader());
    try {
      AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
      context.getBeanFactory().registerSingleton("dataSource", database.pool());
      context.registerBean(
          JdbcTransactionManager.class, () -> new JdbcTransactionManager(database.pool()));
      context.register(HeadroomAutoConfiguration.class);
      context.refresh();
      return context;
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  <T> T inTransaction(Function<Headroom, T> call) {
    return requireNonNull(transactions.execute(status -> call.apply(bean)));
  }
}
