package com.example.flashsale;

import java.time.Duration;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** The settings; see application.yaml. */
@ConfigurationProperties("sale")
record Sale(
    TakeStock takeStock,
    Duration hold,
    Duration retryAfter,
    int requestsPerMinute,
    Room waitingRoom,
    Map<String, Item> items) {

  /** The moment at which an order takes its stock. */
  enum TakeStock {
    AT_APPROVAL,
    CHECK_FIRST,
    RESERVE_AT_PAYMENT,
    RESERVE_AT_ORDER
  }

  record Room(boolean enabled, int admitPerTick) {}

  record Item(long price, long units) {}
}
