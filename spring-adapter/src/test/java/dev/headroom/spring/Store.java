package dev.headroom.spring;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityListeners;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.data.annotation.CreatedBy;
import org.springframework.data.annotation.LastModifiedBy;
import org.springframework.data.domain.AuditorAware;
import org.springframework.data.jpa.domain.support.AuditingEntityListener;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaAuditing;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;

/** An ordinary Spring Data JPA application, which knows nothing of Headroom. */
@EnableJpaRepositories(considerNestedRepositories = true)
@EnableJpaAuditing
@Import(Store.Sales.class)
class Store {
  @Entity(name = "Buyer")
  @Table(name = "buyer")
  @EntityListeners(AuditingEntityListener.class)
  static class Buyer {
    @Id String id;
    @Version Long version;
    int points;
    @LastModifiedBy String changedBy;

    Buyer() {}

    Buyer(String id) {
      this.id = id;
    }

    int points() {
      return points;
    }
  }

  @Entity(name = "Purchase")
  @Table(name = "purchase")
  @EntityListeners(AuditingEntityListener.class)
  static class Purchase {
    @Id @GeneratedValue UUID id;
    String request;
    @CreatedBy String createdBy;

    @ManyToOne(fetch = FetchType.LAZY)
    Buyer buyer;

    @OneToMany(mappedBy = "purchase", cascade = CascadeType.ALL)
    List<Part> parts = new ArrayList<>();

    Purchase() {}

    Purchase(String request, Buyer buyer) {
      this.request = request;
      this.buyer = buyer;
      parts.add(new Part(this));
      parts.add(new Part(this));
    }
  }

  @Entity(name = "Part")
  @Table(name = "part")
  static class Part {
    @Id
    @GeneratedValue(strategy = GenerationType.SEQUENCE)
    Long id;

    @ManyToOne Purchase purchase;

    Part() {}

    Part(Purchase purchase) {
      this.purchase = purchase;
    }
  }

  @Entity(name = "Receipt")
  @Table(name = "receipt")
  static class Receipt {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Long id;

    String request;

    Receipt() {}

    Receipt(String request) {
      this.request = request;
    }
  }

  @Entity(name = "Outbox")
  @Table(name = "outbox")
  static class Outbox {
    @Id @GeneratedValue UUID id;
    String request;

    Outbox() {}

    Outbox(String request) {
      this.request = request;
    }
  }

  @Entity(name = "Voucher")
  @Table(name = "voucher")
  @Inheritance(strategy = InheritanceType.JOINED)
  static class Voucher {
    @Id String id;
    boolean redeemed;
  }

  @Entity(name = "GiftVoucher")
  @Table(name = "gift_voucher")
  static class GiftVoucher extends Voucher {
    String giver;
  }

  interface Buyers extends JpaRepository<Buyer, String> {}

  interface Purchases extends JpaRepository<Purchase, UUID> {
    long countByBuyerId(String buyer);
  }

  interface Receipts extends JpaRepository<Receipt, Long> {}

  interface Outboxes extends JpaRepository<Outbox, UUID> {}

  record Sold(String request) {}

  static class Sales {
    private final Buyers buyers;
    private final Purchases purchases;
    private final Outboxes outbox;
    private final ApplicationEventPublisher events;

    Sales(Buyers buyers, Purchases purchases, Outboxes outbox, ApplicationEventPublisher events) {
      this.buyers = buyers;
      this.purchases = purchases;
      this.outbox = outbox;
      this.events = events;
    }

    @Transactional
    public void sell(String request, String buyer) {
      purchases.save(new Purchase(request, buyers.getReferenceById(buyer)));
      events.publishEvent(new Sold(request));
    }

    @Transactional(propagation = Propagation.MANDATORY)
    public void within(Runnable work) {
      work.run();
    }

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public void apart(Runnable work) {
      work.run();
    }

    @TransactionalEventListener(phase = TransactionPhase.BEFORE_COMMIT)
    public void announce(Sold sold) {
      outbox.save(new Outbox(sold.request()));
    }
  }

  @Bean
  AuditorAware<String> auditor() {
    return () ->
        Optional.ofNullable(SecurityContextHolder.getContext().getAuthentication())
            .map(Authentication::getName);
  }
}
