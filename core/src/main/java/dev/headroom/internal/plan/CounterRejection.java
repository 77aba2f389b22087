package dev.headroom.internal.plan;

import dev.headroom.Reason;
import dev.headroom.internal.model.Verdict;
import java.util.Comparator;
import java.util.List;

/**
 * Why one counter rejects a request.
 *
 * @param reason what the caller gets, unless another counter's reason comes first in {@link #ORDER}
 * @param shortfall the counter or lot, and what it has
 */
public record CounterRejection(Reason reason, Verdict.Effect shortfall) {
  /** The reasons that more stock would not remove come first. */
  private static final List<Reason> ORDER =
      List.of(
          Reason.UNKNOWN_LOT,
          Reason.OTHER_DEADLINE,
          Reason.STALE_LEVEL,
          Reason.PAUSED,
          Reason.INSUFFICIENT);

  static Verdict verdictOf(List<CounterRejection> rejections, long token) {
    Reason reason =
        rejections.stream()
            .map(CounterRejection::reason)
            .min(Comparator.comparing(ORDER::indexOf))
            .orElseThrow();
    List<Verdict.Effect> shortfalls =
        rejections.stream()
            .filter(each -> each.reason == reason)
            .map(each -> each.shortfall)
            .toList();
    return Verdict.rejected(reason, token).with(shortfalls);
  }
}
