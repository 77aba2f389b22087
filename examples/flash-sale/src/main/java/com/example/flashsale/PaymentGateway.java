package com.example.flashsale;

/** A card gateway with idempotency keys: repeating a call never moves money twice. */
interface PaymentGateway {
  enum Result {
    APPROVED,
    DECLINED,
    /** A timeout, say. The card may have been charged; repeat the call to find out. */
    UNKNOWN
  }

  /** Charges the card, which is the gateway's token and never a card number. */
  Result charge(String key, String card, long amount);

  /** Gives back the charge that was made under the key, or throws. */
  void reverse(String key);
}
