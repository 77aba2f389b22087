package dev.headroom.internal.plan;

import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.internal.model.StepReceipt;
import dev.headroom.internal.model.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Ensures that a step without an id of its own reaches a writer once. A writer acts on the verdict:
 * it may refund a payment whose confirm was rejected. So the step's target keeps a receipt for each
 * verdict that was passed to a writer.
 */
final class StepReceipts {
  /**
   * A rejection for its lines has a receipt for each set of lines, and any other one for each
   * operation.
   */
  private static final int MAX_REJECTED_FOR_LINES = 8;

  private StepReceipts() {}

  /**
   * Decides a step that has a writer.
   *
   * @param withoutWriter decides the step and records it in the books
   */
  static Decision.Decided decide(
      Step step, Command command, Books books, Supplier<Decision.Decided> withoutWriter) {
    StepReceipt earlier =
        books.receipts(command.name()).stream()
            .filter(receipt -> isRepeat(step, command, receipt, books.now()))
            .findFirst()
            .orElse(null);
    if (earlier != null && !earlier.verdict().isApplied()) {
      return new Decision.Decided(earlier.verdict(), true);
    }
    Decision.Decided answer = withoutWriter.get();
    if (earlier != null) {
      // Like the repeat of a request, it reports what has become of the request since.
      return new Decision.Decided(answer.verdict().by(earlier.verdict().token()), true);
    }
    if (!answer.replayed()) {
      remember(command, answer.verdict(), books);
    }
    return answer;
  }

  private static boolean isRepeat(Step step, Command command, StepReceipt receipt, long now) {
    if (purposeOf(receipt.operation()) != purposeOf(step.operation())) {
      return false;
    }
    if (receipt.verdict().isApplied()) {
      return !step.asksMoreThan(command, receipt.verdict(), now);
    }
    return !isForItsLines(receipt.verdict())
        || receipt.erased().match(receipt.lines(), command.charges());
  }

  /** A payment is confirmed once, by whichever call. */
  private static Operation purposeOf(Operation step) {
    return step == Operation.CONFIRM_OR_RETAKE ? Operation.CONFIRM : step;
  }

  private static boolean isForItsLines(Verdict verdict) {
    return verdict.reason() == Reason.EXCEEDS_ORIGINAL;
  }

  private static void remember(Command command, Verdict verdict, Books books) {
    Operation operation = command.op().operation();
    List<StepReceipt> receipts = new ArrayList<>(books.receipts(command.name()));
    if (verdict.isApplied()) {
      // A later extension replaces the receipts of earlier ones. What a step moved is in its
      // closing.
      receipts.removeIf(each -> each.operation() == operation && each.verdict().isApplied());
      receipts.add(new StepReceipt(operation, List.of(), verdict.withoutEffects(), books.now()));
    } else if (!isForItsLines(verdict)) {
      receipts.add(new StepReceipt(operation, List.of(), verdict, books.now()));
    } else if (receipts.stream().filter(each -> isForItsLines(each.verdict())).count()
        < MAX_REJECTED_FOR_LINES) {
      receipts.add(new StepReceipt(operation, command.charges(), verdict, books.now()));
    } else {
      throw command.conflict(
          "for " + MAX_REJECTED_FOR_LINES + " refused confirms with a writer and other lines");
    }
    books.putReceipts(command.name(), List.copyOf(receipts));
  }
}
