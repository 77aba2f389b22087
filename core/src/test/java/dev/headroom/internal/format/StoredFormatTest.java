package dev.headroom.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.FirstCall;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;

@PropertyDefaults(tries = 200, edgeCases = EdgeCasesMode.NONE)
class StoredFormatTest {
  private static final RequestId ID = new RequestId("t", "order-1");
  private static final CounterId COUNTER = new CounterId("t", "stock/shelf/a", null);

  @Property(seed = "1")
  void aRequestComesBackAsItWasStored(@ForAll("requests") Request request) {
    assertThat(RequestFormat.decode(RequestFormat.encode(ID, request))).isEqualTo(request);
  }

  @Property(seed = "2")
  void aPageComesBackAsItWasStored(@ForAll("pages") Page page) {
    assertThat(PageFormat.decode(PageFormat.encode(COUNTER, page, page.hashCode())))
        .isEqualTo(page);
  }

  @Property(seed = "3", tries = 20)
  void aRequestThatIsCutShortIsNeverMisread(@ForAll("requests") Request request) {
    String body = RequestFormat.encode(ID, request).body();
    for (int length = 0; length < body.length(); length += 1 + length / 16) {
      LedgerRow.OfRequest cut = new LedgerRow.OfRequest(ID, 0, body.substring(0, length));

      assertThatThrownBy(() -> RequestFormat.decode(cut))
          .hasMessage("The stored request 'order-1' is damaged");
    }
  }

  @Property(seed = "4", tries = 50)
  void unknownFieldsArePassedOver(@ForAll("requests") Request request, @ForAll("pages") Page page) {
    String newer = "{\"newer\":{\"list\":[1,null,{\"op\":true}]},";
    String body = RequestFormat.encode(ID, request).body().replace("{", newer);
    String pageBody = PageFormat.encode(COUNTER, page, 1).body().replace("{", newer);

    assertThat(RequestFormat.decode(new LedgerRow.OfRequest(ID, request.updatedAt(), body)))
        .isEqualTo(request);
    assertThat(
            PageFormat.decode(
                new LedgerRow.OfHistory(COUNTER, page.position(), 1, page.at(), pageBody)))
        .isEqualTo(page);
  }

  @Property(seed = "5", tries = 50)
  void aBodyIsPrintableAscii(@ForAll("requests") Request request, @ForAll("pages") Page page) {
    assertThat(RequestFormat.encode(ID, request).body()).matches("[ -~]+");
    assertThat(PageFormat.encode(COUNTER, page, 1).body()).matches("[ -~]+");
  }

  @Example
  void aDamagedPageNamesItsCounter() {
    for (String body :
        List.of("", "[]", "{}", "{\"entries\":[", "{\"entries\":[{\"op\":\"?\"}]}")) {
      assertThatThrownBy(() -> PageFormat.decode(new LedgerRow.OfHistory(COUNTER, 1, 1, 1, body)))
          .hasMessage("The stored history of stock/shelf/a of tenant 't' is damaged");
    }
  }

  @Provide
  Arbitrary<Request> requests() {
    Arbitrary<Request.Closing> closings =
        Combinators.combine(operations(), charges(), Arbitraries.of(true, false), verdicts())
            .as(Request.Closing::new);
    Arbitrary<FirstCall> calls =
        Combinators.combine(
                operations(),
                keys().injectNull(0.5),
                charges(),
                keys().list().ofMaxSize(2),
                keys().injectNull(0.5))
            .as(FirstCall::new);
    return Combinators.combine(
            calls,
            verdicts(),
            Arbitraries.of(RequestState.class),
            standing().injectNull(0.5),
            standing(),
            times(),
            closings.injectNull(0.5),
            times().list().ofSize(2))
        .as(
            (call, verdict, state, stands, captured, deadline, closing, times) ->
                new Request(
                    call,
                    verdict,
                    state,
                    stands == null ? call.lines() : stands,
                    captured,
                    deadline,
                    closing,
                    new Request.Bookkeeping(times.get(0), times.get(1), verdict.token())));
  }

  @Provide
  Arbitrary<Page> pages() {
    Arbitrary<Entry> entries =
        Combinators.combine(
                operations(),
                keys(),
                keys().injectNull(0.5),
                amounts(),
                amounts(),
                times(),
                keys().injectNull(0.5))
            .as(
                (operation, id, original, used, limit, due, note) ->
                    new Entry(new Entry.Cause(operation, id, original, note, 0), used, limit)
                        .dueAt(due));
    return Combinators.combine(
            Arbitraries.longs(), times(), amounts(), amounts(), entries.list().ofMaxSize(64))
        .as(Page::new);
  }

  private static Arbitrary<Verdict> verdicts() {
    Arbitrary<Verdict.Effect> effects =
        Combinators.combine(counters(), amounts(), amounts(), amounts(), amounts(), times())
            .as(
                (id, moved, added, limit, used, end) ->
                    new Verdict.Effect(id, isNamed(id), moved, added, limit, used, end));
    return Combinators.combine(
            Arbitraries.of(Reason.class).injectNull(0.3),
            inLockOrder(effects, Verdict.Effect::counter),
            times(),
            Arbitraries.of(true, false),
            Arbitraries.randomValue(Random::nextLong))
        .as(Verdict::new);
  }

  private static Arbitrary<List<Charge>> charges() {
    return inLockOrder(charge(), Charge::counter);
  }

  private static Arbitrary<List<Charge>> standing() {
    return inLockOrder(
        Combinators.combine(charge(), parts(), Arbitraries.longs().between(0, 3)).as(Charge::with),
        Charge::counter);
  }

  private static Arbitrary<Charge> charge() {
    return Combinators.combine(counters(), amounts())
        .as((id, amount) -> new Charge(id, amount, isNamed(id), List.of(), 0));
  }

  private static Arbitrary<List<Part>> parts() {
    return Combinators.combine(times(), amounts()).as(Part::new).list().ofMaxSize(2);
  }

  /** A request names a counter's window everywhere or nowhere. */
  private static boolean isNamed(CounterId id) {
    return id.key().length() == 2;
  }

  private static <T> Arbitrary<List<T>> inLockOrder(
      Arbitrary<T> elements, Function<T, CounterId> counter) {
    return elements
        .list()
        .ofMaxSize(4)
        .uniqueElements(counter)
        .map(list -> list.stream().sorted(Comparator.comparing(counter)).toList());
  }

  /** Few, so that the lists of one request often share a counter. */
  private static Arbitrary<CounterId> counters() {
    return keys().map(key -> new CounterId("t", "day/spend/" + key + "/2030-05-15", "UTC"));
  }

  private static Arbitrary<Operation> operations() {
    return Arbitraries.of(Operation.class);
  }

  private static Arbitrary<String> keys() {
    return Arbitraries.of("a", "\0", "재고 🛒", "\"\\", "12", "k".repeat(255));
  }

  private static Arbitrary<Long> times() {
    return Arbitraries.oneOf(Arbitraries.of(-1L, 0L, 1L, Long.MAX_VALUE), Arbitraries.longs());
  }

  /** Every length from 1 to 38 digits, as the encoding changes where a long ends. */
  private static Arbitrary<BigDecimal> amounts() {
    return Arbitraries.randomValue(
        random -> {
          BigInteger bound = BigInteger.TEN.pow(1 + random.nextInt(38));
          BigInteger digits = new BigInteger(160, random).mod(bound);
          return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), random.nextInt(9));
        });
  }
}
