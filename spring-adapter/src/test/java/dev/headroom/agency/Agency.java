package dev.headroom.agency;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.PostPersist;
import jakarta.persistence.Transient;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.hibernate.annotations.Filter;
import org.hibernate.annotations.FilterDef;
import org.hibernate.annotations.ParamDef;
import org.hibernate.annotations.TenantId;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** Entities with tenants, filters and cascades, outside the package that the other tests scan. */
public final class Agency {
  public static final ThreadLocal<String> TENANT = ThreadLocal.withInitial(() -> "nobody");

  private Agency() {}

  public static PersistenceManagedTypes types() {
    return PersistenceManagedTypes.of(Client.class.getName(), Booking.class.getName());
  }

  public static class Tenants implements CurrentTenantIdentifierResolver<String> {
    @Override
    public String resolveCurrentTenantIdentifier() {
      return TENANT.get();
    }

    @Override
    public boolean validateExistingCurrentSessions() {
      return false;
    }
  }

  @Entity(name = "Client")
  @FilterDef(name = "regions", parameters = @ParamDef(name = "names", type = String.class))
  @Filter(name = "regions", condition = "region in (:names)")
  public static class Client {
    @Id public String id = UUID.randomUUID().toString();
    @TenantId public String tenant;
    public String region = "north";

    @OneToMany(mappedBy = "client", cascade = CascadeType.MERGE)
    public List<Booking> bookings = new ArrayList<>();
  }

  @Entity(name = "Booking")
  public static class Booking {
    @Id public String id = UUID.randomUUID().toString();
    public int nights;
    @Transient public Runnable whenInserted = () -> {};

    @ManyToOne(fetch = FetchType.LAZY, cascade = CascadeType.ALL)
    public Client client;

    @PostPersist
    void inserted() {
      whenInserted.run();
    }
  }
}
