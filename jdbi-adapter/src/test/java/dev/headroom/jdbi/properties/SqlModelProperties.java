package dev.headroom.jdbi.properties;

import dev.headroom.Headroom;
import dev.headroom.HeadroomBuilder;
import dev.headroom.contract.JoinableFixture;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.SqlFixture;
import dev.headroom.model.ModelProperties;
import java.util.function.Consumer;
import java.util.function.Function;
import net.jqwik.api.PropertyDefaults;

/** jqwik makes an instance for each property, and closes it. */
@PropertyDefaults(tries = 9)
abstract class SqlModelProperties extends ModelProperties<JdbiHeadroom>
    implements JoinableFixture<JdbiHeadroom> {
  private final SqlFixture fixture;
  private int started;

  SqlModelProperties(SqlFixture fixture) {
    this.fixture = fixture;
  }

  @Override
  protected JoinableFixture<JdbiHeadroom> fixture() {
    return this;
  }

  @Override
  public void empty() {
    fixture.empty();
  }

  /** Every other instance has a pool of its own, on which a batch may be one round trip. */
  @Override
  public JdbiHeadroom start(Consumer<HeadroomBuilder<?>> settings) {
    if (started++ % 2 == 0) {
      return fixture.start(settings);
    }
    JdbiHeadroom.Builder builder = JdbiHeadroom.builder(fixture.url());
    settings.accept(builder);
    return builder.build();
  }

  @Override
  public <T> T joined(JdbiHeadroom instance, Function<Headroom, T> work) {
    return fixture.joined(instance, work);
  }

  @Override
  public void close() {
    fixture.close();
  }
}
