package dev.headroom.spring;

import static dev.headroom.spring.Shop.id;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.agency.Agency;
import dev.headroom.agency.Agency.Booking;
import dev.headroom.agency.Agency.Client;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.hibernate.Session;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The work's session sees and saves what the caller's own would. */
class CallersScopeTest {
  @AutoClose
  private static final Shop shop =
      new Shop(
          App.onNewDatabase()
              .with(
                  "spring.jpa.hibernate.ddl-auto=create-only",
                  "spring.jpa.properties.hibernate.tenant_identifier_resolver="
                      + Agency.Tenants.class.getName())
              .withJpa()
              .withBean(PersistenceManagedTypes.class, Agency::types));

  private static final EntityManagerFactory factory =
      shop.context.getBean(EntityManagerFactory.class);
  private static final EntityManager entities =
      SharedEntityManagerCreator.createSharedEntityManager(factory);

  private final Counter item = shop.itemWith(50);
  private final List<Object> seen = new CopyOnWriteArrayList<>();
  private final Client client = new Client();
  private final Booking booking = new Booking();

  @BeforeEach
  void logIn() {
    Agency.TENANT.set(id());
  }

  @AfterEach
  void endWebRequest() {
    Agency.TENANT.remove();
    if (TransactionSynchronizationManager.unbindResourceIfPossible(factory)
        instanceof EntityManagerHolder inView) {
      inView.getEntityManager().close();
    }
  }

  @Test
  void workHasTheCallersTenant() {
    take(() -> entities.persist(client));

    assertThat(entities.find(Client.class, client.id).tenant).isEqualTo(Agency.TENANT.get());
  }

  @Test
  void workHasTheFiltersOfTheCallersSession() {
    Client southern = new Client();
    southern.region = "south";
    shop.inTransaction(tx -> List.of(client, southern).forEach(entities::persist));
    openInView().enableFilter("regions").setParameterList("names", List.of("south", "east"));

    take(
        () ->
            seen.addAll(
                entities.createQuery("select id from Client", String.class).getResultList()));

    assertThat(seen).containsOnly(southern.id);
  }

  @ParameterizedTest
  @CsvSource({"persist, entity", "merge, entity", "persist, proxy", "merge, proxy"})
  void aCascadeLeavesAnEntityOfTheCallersSessionAsItIs(String save, String form) {
    shop.inTransaction(tx -> entities.persist(client));
    Session inView = openInView();
    booking.client =
        form.equals("proxy")
            ? inView.getReference(Client.class, client.id)
            : inView.find(Client.class, client.id);
    shop.jdbc.update("UPDATE client SET region = 'moved' WHERE id = ?", client.id);

    take(save.equals("merge") ? () -> entities.merge(booking) : () -> entities.persist(booking));

    assertThat(ofBooking("region")).isEqualTo("moved");
  }

  @Test
  void savingTheCallersEntityStillCascadesToWhatWasChangedBeforeTheCall() {
    booking.client = client;
    shop.inTransaction(tx -> entities.persist(booking));
    Client loaded = openInView().find(Client.class, client.id);
    loaded.bookings.get(0).nights = 3;

    take(() -> entities.merge(loaded));

    assertThat(ofBooking("nights")).isEqualTo("3");
  }

  @Test
  void aLazyLoadInAnEntitysCallbackFindsThatEntity() {
    shop.inTransaction(tx -> entities.persist(client));

    take(
        () -> {
          Booking added = new Booking();
          added.client = entities.find(Client.class, client.id);
          added.whenInserted = () -> seen.add(added.client.bookings.size());
          entities.persist(added);
        });

    assertThat(seen).containsOnly(1);
  }

  private static Session openInView() {
    EntityManager inView = factory.createEntityManager();
    TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(inView));
    return inView.unwrap(Session.class);
  }

  private String ofBooking(String column) {
    return shop.jdbc.queryForObject(
        "SELECT " + column + " FROM booking b JOIN client c ON c.id = b.client_id WHERE b.id = ?",
        String.class,
        booking.id);
  }

  private void take(Runnable work) {
    shop.headroom.with(work).deduct(id(), item.line(1)).orThrow();
  }
}
