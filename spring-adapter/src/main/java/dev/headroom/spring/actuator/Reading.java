package dev.headroom.spring.actuator;

import dev.headroom.Claim;
import dev.headroom.Counter;
import dev.headroom.FoundCounter;
import dev.headroom.Headroom;
import dev.headroom.HistoryEntry;
import dev.headroom.OpenHold;
import dev.headroom.Rejection;
import dev.headroom.RequestRecord;
import dev.headroom.StockLevel;
import java.time.Instant;
import java.util.List;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** The endpoint's reads of one tenant. */
record Reading(Headroom headroom, Paging paging) {
  /** A level, with the kind that completes its counter's address. */
  record Level(String kind, StockLevel level) implements OperationResponseBody {
    Level(StockLevel level) {
      this(level.counter().kind(), level);
    }
  }

  /** A level with the first part of each listing. For a lot, the listings are its item's. */
  record Details(
      String kind,
      StockLevel level,
      Instant readAt,
      Paging.Page lots,
      Paging.Page holds,
      Paging.Page history,
      Paging.Page rejections)
      implements OperationResponseBody {}

  record Request(RequestRecord request) implements OperationResponseBody {}

  Paging.Page counters(Field name, Field keyPrefix) {
    String family = name.textOrEmpty();
    String prefix = keyPrefix.textOrEmpty();
    return paging.of(
        (after, max) -> headroom.search(family, prefix, after, max),
        FoundCounter::cursor,
        found ->
            headroom.levels(found.stream().map(FoundCounter::counter).toList()).values().stream()
                .map(Level::new)
                .toList());
  }

  Details details(Counter counter, Instant now) {
    if (paging.after().isGiven()) {
      throw Refusal.bad("after", "belongs to one listing: lots, holds, history or rejections");
    }
    return new Details(
        counter.kind(),
        headroom.level(counter),
        now,
        lots(counter),
        holds(counter),
        history(counter),
        rejections(counter));
  }

  static StockLevel level(Headroom headroom, Counter counter, Field asOf) {
    return asOf.instant()
        .map(time -> asOf.blamedFor(() -> headroom.level(counter, time)))
        .orElseGet(() -> headroom.level(counter));
  }

  Paging.Page lots(Counter counter) {
    return paging.of(counter.isStock() ? headroom.lots(counter.item()) : List.of());
  }

  Paging.Page holds(Counter counter) {
    return paging.of(
        (after, max) -> headroom.openHolds(counter.item(), after, max), OpenHold::cursor);
  }

  Paging.Page history(Counter counter) {
    long cursor = paging.after().number(0, Long.MAX_VALUE, 0);
    return paging.of(
        (after, max) -> headroom.recentHistory(counter.item(), cursor, max), HistoryEntry::cursor);
  }

  Paging.Page rejections(Counter counter) {
    return paging.of(
        (after, max) -> headroom.rejections(counter.item(), after, max), Rejection::cursor);
  }

  Paging.Page claims(Counter lot) {
    if (lot.lotName().isEmpty()) {
      throw Refusal.bad("lot", "is required");
    }
    return paging.of((after, max) -> headroom.claims(lot, after, max), Claim::cursor);
  }

  static RequestRecord request(Headroom headroom, Field id) {
    return headroom
        .request(id.text())
        .orElseThrow(() -> Refusal.notFound(id.name(), "No request has this id"));
  }
}
