package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;

import com.github.benmanes.caffeine.cache.Cache;
import dev.headroom.Operation;
import dev.headroom.internal.Caches;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Part;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;

/**
 * What sets stock, a rolling window and any other limit apart: which amounts lapse, and what that
 * does.
 */
enum Kind {
  /** The parts are what is left of each lot. */
  STOCK {
    @Override
    List<Part> take(Lapsing lots, CounterId id, BigDecimal amount, long now) {
      return lots.takeFirst(amount);
    }

    @Override
    Change giveBack(Lapsing lots, Charge back, long lapsedBy) {
      BigDecimal gone = ZERO;
      for (Part part : back.parts()) {
        if (part.lapsesAt() <= lapsedBy) {
          gone = gone.add(part.amount());
        } else {
          lots.add(part);
        }
      }
      return new Change(back.amount().negate(), gone.negate());
    }

    @Override
    List<Entry> entriesFor(List<Part> lapsed) {
      return lapsed.stream()
          .map(
              lot ->
                  new Entry(
                      Operation.EXPIRE,
                      "",
                      null,
                      ZERO,
                      lot.amount().negate(),
                      lot.lapsesAt(),
                      null))
          .toList();
    }
  },

  /** The parts are all that is used, in slots of a hundredth of the length. */
  ROLLING {
    @Override
    List<Part> take(Lapsing used, CounterId id, BigDecimal amount, long now) {
      long length = LENGTHS.get(id.window(), text -> Micros.of(Duration.parse(text)));
      long slot = length / SLOTS;
      long earliest = Math.max(now, used.lapsedAt()) + length;
      Part part = new Part(Math.floorDiv(earliest + slot - 1, slot) * slot, amount);
      used.add(part);
      return List.of(part);
    }

    @Override
    Change giveBack(Lapsing used, Charge back, long lapsedBy) {
      BigDecimal before = used.sum();
      for (Part part : back.parts()) {
        if (part.lapsesAt() > lapsedBy) {
          used.add(new Part(part.lapsesAt(), part.amount().min(used.at(part.lapsesAt())).negate()));
        }
      }
      return new Change(used.sum().subtract(before), ZERO);
    }

    @Override
    List<Entry> entriesFor(List<Part> lapsed) {
      return List.of(new Entry(Operation.ROLL_OFF, "", null, Part.sum(lapsed).negate(), ZERO));
    }
  },

  /** The counter has no parts. A request's are what a reset has wiped. */
  LIMIT {
    @Override
    List<Part> take(Lapsing none, CounterId id, BigDecimal amount, long now) {
      return List.of();
    }

    @Override
    Change giveBack(Lapsing none, Charge back, long lapsedBy) {
      return new Change(back.undated().negate(), ZERO);
    }

    @Override
    List<Entry> entriesFor(List<Part> lapsed) {
      return List.of();
    }
  };

  private static final int SLOTS = 100;

  /** Parsing a duration costs as much as deciding a request. */
  private static final Cache<String, Long> LENGTHS = Caches.of(1_000);

  /** What is added to a counter's {@code used} and to its limit. */
  record Change(BigDecimal used, BigDecimal limit) {}

  static Kind of(CounterId id) {
    return id.isStock() ? STOCK : id.isRolling() ? ROLLING : LIMIT;
  }

  /** Notes that the amount is used from now, and returns how it lapses. */
  abstract List<Part> take(Lapsing parts, CounterId id, BigDecimal amount, long now);

  /** Notes that the charge comes back, with those of its parts that are up to the time lapsed. */
  abstract Change giveBack(Lapsing parts, Charge back, long lapsedBy);

  abstract List<Entry> entriesFor(List<Part> lapsed);
}
