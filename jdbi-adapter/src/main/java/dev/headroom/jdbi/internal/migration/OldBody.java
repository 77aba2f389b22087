package dev.headroom.jdbi.internal.migration;

import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.FirstCall;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.spi.CounterId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Reads one format 1 body into the present model. */
final class OldBody {
  // A constant was stored as its place in these lists.
  private static final List<Operation> OPERATIONS =
      List.of(
          Operation.DEDUCT,
          Operation.RESTOCK,
          Operation.SET_LIMIT,
          Operation.RECOUNT,
          Operation.RESERVE,
          Operation.ADJUST,
          Operation.EXTEND,
          Operation.CONFIRM,
          Operation.CONFIRM_OR_RETAKE,
          Operation.SETTLE,
          Operation.RELEASE,
          Operation.REFUND,
          Operation.CANCEL,
          Operation.EXPIRE);
  private static final List<RequestState> STATES =
      List.of(
          RequestState.APPLIED,
          RequestState.HELD,
          RequestState.CONFIRMED,
          RequestState.REJECTED,
          RequestState.RELEASED,
          RequestState.EXPIRED,
          RequestState.CANCELLED);
  private static final List<Reason> REASONS =
      List.of(
          Reason.INSUFFICIENT,
          Reason.EXPIRED,
          Reason.RELEASED,
          Reason.CANCELLED,
          Reason.ALREADY_CONFIRMED,
          Reason.NOT_CONFIRMED,
          Reason.EXCEEDS_ORIGINAL,
          Reason.UNKNOWN_REQUEST,
          Reason.ORIGINAL_REJECTED,
          Reason.NOT_REVERSIBLE,
          Reason.STALE_LEVEL);
  private static final int HAS_ORIGINAL = 1;
  private static final int HAS_CLOSING = 2;
  private static final int CHARGES_AS_ASKED = 4;

  private final OldBytes in;
  private final Function<byte[], CounterId> ids;
  private final List<CounterId> numbered = new ArrayList<>();

  /** The function gives the new id for a counter's old key. */
  OldBody(byte[] body, Function<byte[], CounterId> ids) {
    this.in = new OldBytes(body);
    this.ids = ids;
  }

  Page page(long position, long writtenAt) {
    return new Page(position, writtenAt, in.amount(), in.amount(), in.list(this::entry));
  }

  private Entry entry() {
    Operation operation = operation();
    String id = in.text();
    String original = in.text();
    return new Entry(operation, id, original.isEmpty() ? null : original, in.amount(), in.amount());
  }

  Request request(long updatedAt) {
    int flags = in.octet();
    Operation operation = operation();
    boolean early = operation == Operation.RELEASE || operation == Operation.CANCEL;
    RequestState state = STATES.get(in.octet());
    long createdAt = updatedAt - in.number();
    long deadline = in.time();
    String original = (flags & HAS_ORIGINAL) == 0 ? null : in.text();
    List<Charge> asked = charges();
    Verdict verdict = verdict(early);
    List<Charge> charges = (flags & CHARGES_AS_ASKED) == 0 ? charges() : asked;
    Request.Closing closing =
        (flags & HAS_CLOSING) == 0
            ? null
            : new Request.Closing(operation(), charges(), in.octet() == 1, verdict(early));
    return new Request(
        new FirstCall(operation, original, asked),
        verdict,
        state,
        charges,
        List.of(),
        deadline,
        closing,
        new Request.Bookkeeping(createdAt, updatedAt, verdict.token()));
  }

  private Operation operation() {
    return OPERATIONS.get(in.octet());
  }

  private List<Charge> charges() {
    List<Charge> charges = in.list(() -> new Charge(counter(), in.amount()));
    charges.sort(Comparator.comparing(Charge::counter));
    return charges;
  }

  private Verdict verdict(boolean early) {
    int code = in.octet();
    List<Verdict.Effect> effects =
        in.list(
            () ->
                new Verdict.Effect(
                    counter(),
                    false,
                    in.amount(),
                    in.amount(),
                    in.amount(),
                    in.amount(),
                    in.time()));
    effects.sort(Comparator.comparing(Verdict.Effect::counter));
    return new Verdict(
        code == 0 ? null : REASONS.get(code - 1), effects, in.time(), early, in.number());
  }

  /** A key is spelled once and then numbered. */
  private CounterId counter() {
    int number = (int) in.number();
    if (number == numbered.size()) {
      numbered.add(ids.apply(in.chunk()));
    }
    return numbered.get(number);
  }
}
