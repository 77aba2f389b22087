package dev.headroom.faults.fairness;

import dev.headroom.HeadroomException;
import java.util.regex.Pattern;

/** Why a troubled call may be refused, and the words by which a message names that. */
enum Cause {
  LOCK("another transaction|\\block"),
  FULL_QUEUE("queue|too many"),
  EXPIRED_HOLDS("expir|due hold"),
  LIMIT_FUNCTION("limit function|limit of"),
  WRITER("writer"),
  BUSY_POOL("connection"),
  HELD_POOL("(?-i)^(?=.*connection)(?=.*DataSource)");

  private final Pattern words;

  Cause(String words) {
    this.words = Pattern.compile(words, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  }

  boolean isNamedBy(Throwable failure) {
    return failure instanceof HeadroomException && words.matcher(failure.getMessage()).find();
  }
}
