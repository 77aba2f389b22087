package dev.headroom.model.units;

import dev.headroom.StoreHeadroom;
import dev.headroom.contract.MemoryFixture;
import dev.headroom.contract.StoreFixture;
import java.util.Optional;
import net.jqwik.api.PropertyDefaults;

@PropertyDefaults(tries = 100)
class MemoryUnitCountTest extends UnitCountProperties<StoreHeadroom> {
  @Override
  protected StoreFixture<StoreHeadroom> fixture() {
    return new MemoryFixture();
  }

  @Override
  protected Optional<Caller<StoreHeadroom>> caller() {
    return Optional.empty();
  }
}
