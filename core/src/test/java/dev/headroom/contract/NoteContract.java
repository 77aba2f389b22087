package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Headroom;
import dev.headroom.HistoryEntry;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The caller's text that is stored with a request. */
abstract class NoteContract extends Topic {
  private static final String NOTE = "주문 1042, till \"3\"\n'; -- \\ \0 🎟";

  NoteContract(Way way) {
    super(way);
  }

  @Test
  void aNoteComesBackInLookUpsAndHistory() {
    Headroom noted = headroom.note(NOTE);
    applied(noted.restock("delivery", SHOES.line(5)));
    applied(headroom.reserve("cart", TTL, SHOES.line(2)));
    applied(noted.note("abandoned").release("cart"));
    applied(noted.consume(SHOES.line(1)));
    rejected(Reason.INSUFFICIENT, noted.deduct("refused", SHOES.line(9)));

    assertThat(anotherNode().history(SHOES, 0, 10))
        .extracting(entry -> entry.note().orElse(null))
        .containsExactly(NOTE, null, "abandoned", NOTE);
    assertThat(noteOf(headroom, "delivery")).contains(NOTE);
    assertThat(noteOf(headroom, "refused")).contains(NOTE);
    assertThat(noteOf(headroom, "cart")).isEmpty();
  }

  @Test
  void theNoteOfAStepThatMovesNothingIsInTheFeed() {
    applied(headroom.note("a").reserve("cart", TTL, DAILY.line(2)));
    applied(headroom.note("b").extend("cart", HOUR));
    applied(headroom.note("c").capture("part", "cart", DAILY.line(1)));
    applied(headroom.note("d").confirm("cart"));

    assertThat(headroom.changes("", 10))
        .extracting(change -> change.note().orElse(null))
        .containsExactly("a", "b", "c", "d");
    assertThat(noteOf(headroom, "cart")).contains("a");
  }

  @Test
  void aRepeatMayHaveAnotherNoteAndTheFirstStays() {
    String longest = "가".repeat(333) + "x";
    Outcome first = applied(headroom.note(longest).deduct("order", DAILY.line(1)));

    assertReplays(first, headroom.note("second try").deduct("order", DAILY.line(1)));
    assertReplays(first, headroom.deduct("order", DAILY.line(1)));
    applied(headroom.cancel("order"));

    assertThat(noteOf(headroom, "order")).contains(longest);
  }

  @Test
  void aNoteFollowsItsViewIntoTenantsAndBulkWrites() {
    Headroom tenant = headroom.tenant("t");
    applied(headroom.note("before").tenant("t").deduct("a", DAILY.line(1)));
    applied(tenant.note("after").deduct("b", DAILY.line(1)));
    tenant.note("import").importStock("import", List.of(SHOES.line(1)), had -> {}, done -> {});

    assertThat(noteOf(tenant, "a")).contains("before");
    assertThat(noteOf(tenant, "b")).contains("after");
    assertThat(tenant.history(SHOES, 0, 10))
        .extracting(HistoryEntry::note)
        .containsExactly(Optional.of("import"));
  }

  private static Optional<String> noteOf(Headroom view, String requestId) {
    return view.request(requestId).orElseThrow().note();
  }
}
