package dev.headroom.internal.plan;

/** An operation that names no earlier request. It is recorded under its id, applied or not. */
public interface NewRequest extends Op.OfUser {
  Posting apply(Command command, Books books);

  @Override
  default Decision decide(Command command, Books books) {
    Posting posting = apply(command, books);
    books.record(command, posting);
    return new Decision.Decided(posting.verdict(), false);
  }
}
