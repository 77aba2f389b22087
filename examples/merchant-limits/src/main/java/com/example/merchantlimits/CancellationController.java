package com.example.merchantlimits;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Outcome;
import dev.headroom.Window;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/merchants/{merchantId}")
class CancellationController {
  /** Lower case only: Headroom compares ids exactly, and MySQL's default collation does not. */
  private static final String ID = "[a-z0-9-]{1,64}";

  /**
   * The amount is each merchant's own; see {@link #dailyLimitOf}. A changed contract applies from
   * the next day, so the day's first cancellation fixes the amount. Without {@code fixedPerWindow},
   * each cancellation would meet the amount that it had just fetched.
   */
  private static final Limit CANCELS =
      Limit.named("merchant-cancel")
          .per(Window.day(ZoneId.of("Asia/Seoul")))
          .ofGivenAmounts()
          .fixedPerWindow();

  private final Contracts contracts;
  private final CancellationService cancellations;
  private final Headroom headroom;

  CancellationController(
      Contracts contracts, CancellationService cancellations, Headroom headroom) {
    this.contracts = contracts;
    this.cancellations = cancellations;
    this.headroom = headroom;
  }

  record CancelRequest(@Positive long amount) {}

  record LimitResponse(BigDecimal limit, BigDecimal available, Instant resetsAt) {
    static LimitResponse of(Balance balance) {
      return new LimitResponse(
          balance.limit(), balance.available(), balance.resetsAt().orElseThrow());
    }
  }

  @PutMapping("/payments/{paymentId}/cancellations/{cancellationId}")
  ResponseEntity<LimitResponse> cancel(
      @PathVariable @Pattern(regexp = ID) String merchantId,
      @PathVariable @Pattern(regexp = ID) String paymentId,
      @PathVariable @Pattern(regexp = ID) String cancellationId,
      @RequestBody @Valid CancelRequest request) {
    // The slow call comes before the transaction, so it holds no connection and no lock.
    Counter dailyLimit = dailyLimitOf(merchantId);
    var cancellation = new Cancellation(merchantId, paymentId, cancellationId, request.amount());

    Outcome.Applied applied = cancellations.cancel(cancellation, dailyLimit).orThrow();

    return ResponseEntity.status(applied.replayed() ? HttpStatus.OK : HttpStatus.CREATED)
        .body(LimitResponse.of(applied.movements().get(0).balance()));
  }

  @GetMapping("/cancel-limit")
  LimitResponse limit(@PathVariable @Pattern(regexp = ID) String merchantId) {
    return LimitResponse.of(headroom.balance(dailyLimitOf(merchantId)));
  }

  private Counter dailyLimitOf(String merchantId) {
    return CANCELS.counter(merchantId).withLimit(contracts.of(merchantId).dailyCancelLimit());
  }
}
