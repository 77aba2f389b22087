package com.example.flashsale;

import dev.headroom.StockLevel;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/**
 * Lets buyers in by order of arrival. A place is kept here, by buyer: there is no token to pass on.
 */
@Component
class WaitingRoom {
  private static final int MAX_TICKETS = 1_000_000;

  private final Sale.Room settings;
  private final Inventory inventory;
  private final Map<String, Integer> tickets = new HashMap<>();
  private int admitted;
  private boolean soldOut;

  WaitingRoom(Sale sale, Inventory inventory) {
    this.settings = sale.waitingRoom();
    this.inventory = inventory;
  }

  /** Returns the buyer's place in line, or 0 once admitted. Asking again keeps the place. */
  synchronized int enter(String buyer) {
    if (!settings.enabled()) {
      return 0;
    }
    requireOpen();
    if (tickets.size() == MAX_TICKETS && !tickets.containsKey(buyer)) {
      throw new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "The line is full.");
    }
    return Math.max(0, tickets.computeIfAbsent(buyer, b -> tickets.size() + 1) - admitted);
  }

  synchronized void requireAdmitted(String buyer) {
    requireOpen();
    if (settings.enabled() && tickets.getOrDefault(buyer, Integer.MAX_VALUE) > admitted) {
      throw new ResponseStatusException(HttpStatus.FORBIDDEN, "Wait for your turn.");
    }
  }

  /** While the last units are only held, the line stands still, because they may come back. */
  @Scheduled(initialDelayString = "${sale.tick}", fixedDelayString = "${sale.tick}")
  void advance() {
    if (!settings.enabled()) {
      return;
    }
    Collection<StockLevel> levels = inventory.levels();
    synchronized (this) {
      soldOut = levels.stream().allMatch(level -> level.onHand().signum() == 0);
      if (levels.stream().anyMatch(level -> level.balance().available().signum() > 0)) {
        admitted = Math.min(tickets.size(), admitted + settings.admitPerTick());
      }
    }
  }

  private void requireOpen() {
    if (soldOut) {
      throw new ResponseStatusException(HttpStatus.GONE, "Sold out.");
    }
  }
}
