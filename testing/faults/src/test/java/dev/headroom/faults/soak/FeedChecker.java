package dev.headroom.faults.soak;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.faults.soak.Checker.Violation;
import dev.headroom.faults.soak.Follower.Fed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** The feed told each applied step once, and each counter's whole history in its order. */
final class FeedChecker {
  private final Evidence evidence;
  private final Findings findings;

  /** Where in the feed each change stands that no step has explained yet. */
  private final Map<String, List<Integer>> unexplained = new HashMap<>();

  FeedChecker(Evidence evidence, Findings findings) {
    this.evidence = evidence;
    this.findings = findings;
    for (int i = 0; i < evidence.feed().size(); i++) {
      unexplained.computeIfAbsent(evidence.feed().get(i).key(), key -> new ArrayList<>(1)).add(i);
    }
  }

  void check(List<Fate> story) {
    int last = -1;
    for (Fate fate : story) {
      List<Integer> places = requireNonNullElse(unexplained.remove(fate.step().key()), List.of());
      findings.require(
          (fate.early() ? places.isEmpty() : fate.allowsApplications(places.size()))
              && (places.isEmpty() || places.get(0) > last),
          Violation.WRONG_FEED,
          List.of(places, last, fate));
      last = places.isEmpty() ? last : places.get(0);
    }
  }

  void finish() {
    // What moved a balance is judged by the history.
    unexplained.values().stream()
        .flatMap(List::stream)
        .map(evidence.feed()::get)
        .forEach(fed -> findings.require(!fed.movements().isEmpty(), Violation.WRONG_FEED, fed));
    Map<String, Iterator<String>> histories = new HashMap<>();
    evidence.books().forEach(book -> histories.put(book.counter().key(), linesOf(book)));
    for (Fed fed : evidence.feed()) {
      for (String movement : fed.movements()) {
        Iterator<String> history =
            histories.getOrDefault(
                movement.substring(0, movement.indexOf(':')), Collections.emptyIterator());
        String expected = history.hasNext() ? history.next() : "nothing more";
        findings.require(
            expected.equals(fed.key() + " " + movement),
            Violation.WRONG_FEED,
            List.of(fed, expected));
      }
    }
    histories.forEach(
        (counter, rest) ->
            findings.require(
                !rest.hasNext(), Violation.WRONG_FEED, "the end of " + counter + " is missing"));
    findings.require(
        evidence.followersAgree(), Violation.WRONG_FEED, "followers read different feeds");
  }

  private static Iterator<String> linesOf(Evidence.Book book) {
    return book.history().stream()
        .map(
            entry ->
                Step.key(entry.operation(), entry.note().orElse(entry.requestId()))
                    + " "
                    + Told.movement(book.counter(), entry))
        .iterator();
  }
}
