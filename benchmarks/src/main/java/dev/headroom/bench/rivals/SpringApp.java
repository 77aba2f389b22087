package dev.headroom.bench.rivals;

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
public final class SpringApp {
  public static final Rival OWN =
      new Rival(
          "headroom-spring",
          "The starter's bean, outside a transaction.",
          "",
          (site, shelf) -> {
            HeadroomCounters counters = HeadroomCounters.open(site, shelf);
            SpringApp app = new SpringApp(site, counters.database());
            return counters.calling((plain, id, lines) -> app.bean.deduct(id, lines));
          });

  public static final Rival JOINED =
      new Rival(
          "headroom-spring-joined",
          "The starter's bean inside a `TransactionTemplate`, whose own cost counts too.",
          HeadroomCounters.JOINED.lacks(),
          (site, shelf) -> {
            HeadroomCounters counters = HeadroomCounters.open(site, shelf);
            SpringApp app = new SpringApp(site, counters.database());
            return counters.calling(
                (plain, id, lines) -> app.inTransaction(bean -> bean.deduct(id, lines)));
          });

  private final Headroom bean;
  private final TransactionTemplate transactions;

  public SpringApp(Site site, Sandbox database) {
    AnnotationConfigApplicationContext context = site.own(new AnnotationConfigApplicationContext());
    context.getBeanFactory().registerSingleton("dataSource", database.pool());
    context.registerBean(
        JdbcTransactionManager.class, () -> new JdbcTransactionManager(database.pool()));
    context.register(HeadroomAutoConfiguration.class);
    context.refresh();
    bean = context.getBean(SpringHeadroom.class);
    transactions = new TransactionTemplate(context.getBean(JdbcTransactionManager.class));
  }

  public <T> T inTransaction(Function<Headroom, T> call) {
    return requireNonNull(transactions.execute(status -> call.apply(bean)));
  }
}
