package dev.headroom.docs.recipes;

import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.jdbi.JdbiHeadroom;
import java.util.List;

record PaidOrder(JdbiHeadroom headroom, String orderId) {
  Outcome place(List<Line> lines) {
    return headroom.deduct(id(0), lines);
  }

  /** Replaces this revision of the order with the next, or throws and leaves it as it was. */
  Outcome change(int revision, List<Line> lines) {
    return headroom.inTransaction(
        (connection, joined) -> {
          Outcome.Applied undone = joined.cancel(id(revision)).orThrow();
          Outcome.Applied taken = joined.deduct(id(revision + 1), lines).orThrow();
          if (undone.early() || undone.replayed() != taken.replayed()) {
            throw new IllegalStateException(id(revision) + " is unknown or was cancelled");
          }
          return taken;
        });
  }

  String id(int revision) {
    return orderId + "/" + revision;
  }
}
