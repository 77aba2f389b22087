package com.example.merchantlimits;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import org.jspecify.annotations.Nullable;

/** A payment, or a part of one, that a merchant gave back. */
@Entity
class Cancellation {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  private @Nullable Long id;

  @Column(unique = true)
  private String requestId;

  @Column(length = 64)
  private String merchantId;

  @Column(length = 64)
  private String paymentId;

  private long amount;

  @SuppressWarnings("NullAway.Init") // JPA fills the fields.
  protected Cancellation() {}

  Cancellation(String merchantId, String paymentId, String cancellationId, long amount) {
    this.requestId = String.join("/", merchantId, paymentId, cancellationId);
    this.merchantId = merchantId;
    this.paymentId = paymentId;
    this.amount = amount;
  }

  String requestId() {
    return requestId;
  }

  long amount() {
    return amount;
  }
}
