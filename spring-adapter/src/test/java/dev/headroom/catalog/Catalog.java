package dev.headroom.catalog;

import jakarta.persistence.AttributeConverter;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Convert;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Version;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.envers.Audited;
import org.hibernate.type.SqlTypes;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** Entities that use more of Hibernate. They are outside the package that the other tests scan. */
public final class Catalog {
  private Catalog() {}

  public static PersistenceManagedTypes types() {
    return PersistenceManagedTypes.of(
        Arrays.stream(Catalog.class.getClasses()).map(Class::getName).toArray(String[]::new));
  }

  /** Has a property of each kind. */
  @Entity(name = "Product")
  public static class Product {
    @Id @GeneratedValue public UUID id;
    public int sold;
    public byte[] picture = {1};
    public Size size = new Size();

    @Convert(converter = LabelConverter.class)
    public Label converted = new Label();

    @JdbcTypeCode(SqlTypes.JSON)
    public Label asJson = new Label();

    @ElementCollection public Map<String, Size> boxes = new HashMap<>(Map.of("a", new Size()));

    @ManyToOne(fetch = FetchType.LAZY, cascade = CascadeType.PERSIST)
    public Maker maker = new Maker();

    @OneToMany(mappedBy = "product", cascade = CascadeType.ALL)
    public List<Review> reviews = new ArrayList<>();
  }

  @Embeddable
  public static class Size {
    public int width = 1;
  }

  /** Has no {@code equals}. */
  public static class Label {
    public String text = "plain";
  }

  public static class LabelConverter implements AttributeConverter<Label, String> {
    @Override
    public String convertToDatabaseColumn(Label label) {
      return label == null ? null : label.text;
    }

    @Override
    public Label convertToEntityAttribute(String text) {
      Label label = new Label();
      label.text = text;
      return label;
    }
  }

  @Entity(name = "Maker")
  public static class Maker {
    @Id @GeneratedValue public UUID id;
    private int orders;

    public int addOrder() {
      return ++orders;
    }
  }

  @Entity(name = "Review")
  public static class Review {
    @Id @GeneratedValue public UUID id;
    @ManyToOne public Product product;
  }

  /** A cached entity. It has a version, since slow calls may run in batches side by side. */
  public interface Tally {
    UUID id();

    int add(int amount);
  }

  @Entity(name = "StrictTally")
  @Cache(usage = CacheConcurrencyStrategy.READ_WRITE, region = "strict")
  public static class StrictTally implements Tally {
    @Id @GeneratedValue UUID id;
    @Version long version;
    int total;

    @Override
    public UUID id() {
      return id;
    }

    @Override
    public int add(int amount) {
      total += amount;
      return total;
    }
  }

  @Entity(name = "LooseTally")
  @Cache(usage = CacheConcurrencyStrategy.NONSTRICT_READ_WRITE, region = "loose")
  public static class LooseTally implements Tally {
    @Id @GeneratedValue UUID id;
    @Version long version;
    int total;

    @Override
    public UUID id() {
      return id;
    }

    @Override
    public int add(int amount) {
      total += amount;
      return total;
    }
  }

  @Entity(name = "Invoice")
  @Audited
  public static class Invoice {
    @Id @GeneratedValue public UUID id;
    public String request;
    public int amount;
  }
}
