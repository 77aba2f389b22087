package com.example.flashsale;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.springframework.stereotype.Component;

/**
 * A gateway in memory. It approves a card whose name ends in "good" and declines the rest. With
 * "silent" in the name its first answer is lost, and with "stuck" reversals fail.
 */
@Component
class StandInGateway implements PaymentGateway {
  private final Map<String, Charge> charges = new HashMap<>();

  private record Charge(String card, long amount) {}

  @Override
  public Result charge(String key, String card, long amount) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
    synchronized (this) {
      Charge first = charges.putIfAbsent(key, new Charge(card, isGood(card) ? amount : 0));
      if (first == null && card.contains("silent")) {
        return Result.UNKNOWN;
      }
      return isGood(first == null ? card : first.card()) ? Result.APPROVED : Result.DECLINED;
    }
  }

  @Override
  public synchronized void reverse(String key) {
    Charge charge = charges.get(key);
    if (charge == null) {
      return;
    }
    if (charge.card().contains("stuck")) {
      throw new IllegalStateException("The card's issuer does not answer");
    }
    charges.put(key, new Charge(charge.card(), 0));
  }

  /** Returns what is charged under the key and not given back. */
  synchronized long kept(String key) {
    Charge charge = charges.get(key);
    return charge == null ? 0 : charge.amount();
  }

  private static boolean isGood(String card) {
    return card.endsWith("good");
  }
}
