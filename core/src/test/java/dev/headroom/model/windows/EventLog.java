package dev.headroom.model.windows;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The model of a rolling window: when each unit of each request was taken. It forgets none. */
final class EventLog {

  /** One request's units, the oldest first. */
  static final class Request {
    final String id;
    final List<Instant> held = new ArrayList<>();
    final List<Instant> kept = new ArrayList<>();
    Instant deadline = Instant.MIN;

    private Request(String id) {
      this.id = id;
    }

    /** Keeps the units that have been held longest. */
    void keep(int units) {
      kept.addAll(held.subList(0, units));
      held.subList(0, units).clear();
    }

    /** Gives back the units that were taken last. */
    void refund(int units) {
      kept.subList(kept.size() - units, kept.size()).clear();
    }
  }

  final List<Request> requests = new ArrayList<>();
  private final Duration length;

  EventLog(Duration length) {
    this.length = length;
  }

  Request add(String id) {
    Request request = new Request(id);
    requests.add(request);
    return request;
  }

  /** Returns the units that must still count, since less than the length has passed. */
  long mustCount(Instant now) {
    return takenAfter(now.minus(length), now);
  }

  /** Returns the units that may still count, since they are not yet 1% late. */
  long mayCount(Instant now) {
    return takenAfter(now.minus(length).minus(length.dividedBy(100)), now);
  }

  private long takenAfter(Instant start, Instant now) {
    return standing(now).filter(start::isBefore).count();
  }

  /** Returns when each unit was taken that has been neither given back nor let expire. */
  Stream<Instant> standing(Instant now) {
    return requests.stream()
        .flatMap(
            request ->
                now.isBefore(request.deadline)
                    ? Stream.concat(request.kept.stream(), request.held.stream())
                    : request.kept.stream());
  }

  boolean aHoldExpires(Instant after, Instant upTo) {
    return requests.stream()
        .anyMatch(hold -> hold.deadline.isAfter(after) && !hold.deadline.isAfter(upTo));
  }
}
