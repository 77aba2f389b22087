package dev.headroom.internal.plan;

import dev.headroom.internal.model.Verdict;
import java.util.List;

/** An operation that names no earlier request. It is recorded under its id, applied or not. */
public interface NewRequest extends Op.OfUser {
  Verdict apply(Command command, Books books);

  @Override
  default Decision decide(Command command, Books books) {
    Verdict verdict = apply(command, books);
    books.record(
        command, verdict, Lifecycle.canBeCancelled(operation()) ? command.charges() : List.of());
    return new Decision.Answer(verdict, false);
  }
}
