package com.example.merchantlimits;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Outcome;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class CancellationService {
  private final Headroom headroom;
  private final CancellationRepository cancellations;

  CancellationService(Headroom headroom, CancellationRepository cancellations) {
    this.headroom = headroom;
    this.cancellations = cancellations;
  }

  /**
   * The deduction joins this transaction, so it and the row commit together. A rejection is
   * returned, not thrown, so that it commits too and a repeat gets the same answer.
   */
  @Transactional
  Outcome cancel(Cancellation cancellation, Counter dailyLimit) {
    Outcome outcome =
        headroom.deduct(cancellation.requestId(), dailyLimit.line(cancellation.amount()));
    if (outcome.isApplied() && !outcome.replayed()) {
      cancellations.save(cancellation);
    }
    return outcome;
  }
}
