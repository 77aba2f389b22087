package dev.headroom.spring.actuator;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HeadroomException;
import dev.headroom.Limit;
import dev.headroom.Outcome;
import dev.headroom.RequestConflictException;
import dev.headroom.StockLevel;
import java.math.BigDecimal;
import java.security.Principal;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.lang.Nullable;

/**
 * Reads and corrects counters over HTTP. It is read-only unless {@code
 * management.endpoint.headroom.access} says otherwise.
 */
// Every parameter is an optional string, since Boot's own 400 would not name the field. Boot 3.5
// knows only Spring's Nullable.
@WebEndpoint(id = HeadroomEndpoint.ID, defaultAccess = Access.READ_ONLY)
public final class HeadroomEndpoint {
  static final String ID = "headroom";

  /** With the longest name of a user, the note then still fits its 1,000 bytes. */
  private static final int MAX_REASON_BYTES = 500;

  private static final int MAX_USER_CHARS = 100;

  private static final List<String> VIEWS =
      List.of(
          "counters",
          "counter",
          "level",
          "lots",
          "holds",
          "history",
          "rejections",
          "claims",
          "request",
          "repairs");

  private static final List<String> ACTIONS =
      List.of(
          "recount",
          "write-off",
          "release",
          "pause",
          "resume",
          "set-limit",
          "clear-limit",
          "repair");

  private static final List<String> OF_STOCK = List.of("recount", "write-off");
  private static final List<String> OF_LIMITS = List.of("set-limit", "clear-limit");

  private final Headroom headroom;
  private final Function<String, Stream<Limit>> declared;
  private final Clock clock;
  private final boolean writable;
  private final Repairs repairs;

  HeadroomEndpoint(
      Headroom headroom, Function<String, Stream<Limit>> declared, Clock clock, boolean writable) {
    this.headroom = headroom;
    this.declared = declared;
    this.clock = clock;
    this.writable = writable;
    this.repairs = new Repairs(headroom);
  }

  /** Lists the reads and actions, and the headers that a write needs. */
  @ReadOperation
  public Map<String, Object> index() {
    return OperationResponseBody.of(
        Map.of(
            "views", VIEWS,
            "actions", writable ? ACTIONS : List.of(),
            "writeHeaders", writable ? CsrfToken.asHeader() : Map.of()));
  }

  /** Answers one of the reads. */
  @ReadOperation
  public WebEndpointResponse<Object> read(
      @Selector String view,
      @Nullable String tenant,
      @Nullable String name,
      @Nullable String key,
      @Nullable String kind,
      @Nullable String at,
      @Nullable String lot,
      @Nullable String asOf,
      @Nullable String id,
      @Nullable String after,
      @Nullable String max) {
    return answer(
        () -> {
          PathSelector.require("view", view);
          Headroom of = viewOf(tenant);
          Paging paging = new Paging(new Field("after", after), new Field("max", max));
          Reading reading = new Reading(of, paging);
          Address address = address(name, key, kind, at, lot);
          Supplier<Counter> counter = () -> address.in(of, declared);
          return new WebEndpointResponse<>(
              switch (view) {
                case "counters" -> reading.counters(address.name(), address.key());
                case "counter" -> reading.details(counter.get(), clock.instant());
                case "level" ->
                    new Reading.Level(Reading.level(of, counter.get(), new Field("asOf", asOf)));
                case "lots" -> reading.lots(counter.get());
                case "holds" -> reading.holds(counter.get());
                case "history" -> reading.history(counter.get());
                case "rejections" -> reading.rejections(counter.get());
                case "claims" -> reading.claims(counter.get());
                case "request" -> new Reading.Request(Reading.request(of, new Field("id", id)));
                case "repairs" -> paging.of(repairs.plan());
                default -> throw Refusal.notFound("view", "The views are " + VIEWS);
              });
        });
  }

  /**
   * Does one of the actions. Boot accepts only JSON here, which a browser does not send for another
   * site.
   */
  @WriteOperation
  public WebEndpointResponse<Object> write(
      @Selector String action,
      SecurityContext security,
      @Nullable String id,
      @Nullable String reason,
      @Nullable String tenant,
      @Nullable String name,
      @Nullable String key,
      @Nullable String kind,
      @Nullable String at,
      @Nullable String lot,
      @Nullable String asOf,
      @Nullable String amount,
      @Nullable String plan) {
    return answer(
        () -> {
          PathSelector.require("action", action);
          if (!ACTIONS.contains(action)) {
            throw Refusal.notFound("action", "The actions are " + ACTIONS);
          }
          Field ownId = new Field("id", id);
          String requestId = ownId.text();
          String note = noteOf(security.getPrincipal(), new Field("reason", reason));
          Headroom of = viewOf(tenant).note(note);
          Field figure = new Field("amount", amount);
          Outcome outcome =
              switch (action) {
                // The release of an unknown id would reject that request when it arrives.
                case "release" -> of.release(Reading.request(of, ownId).id());
                case "repair" -> repairs.apply(of, new Field("plan", plan).text(), requestId, note);
                default -> {
                  Counter counter = address(name, key, kind, at, lot).in(of, declared);
                  yield act(
                      action,
                      of,
                      requestId,
                      counter,
                      figure,
                      new Field("at", at),
                      new Field("asOf", asOf));
                }
              };
          return new WebEndpointResponse<>(
              OperationResponseBody.of(Map.of("outcome", outcome)),
              outcome.isApplied() ? 200 : 409);
        });
  }

  private static Outcome act(
      String action, Headroom of, String id, Counter counter, Field amount, Field at, Field asOf) {
    if ((counter.isStock() ? OF_LIMITS : OF_STOCK).contains(action)) {
      throw Refusal.bad("name", "must be of " + (counter.isStock() ? "a limit" : "stock"));
    }
    return switch (action) {
      case "recount" -> {
        BigDecimal onHand = amount.amount();
        StockLevel level = Reading.level(of, counter, asOf);
        yield amount.blamedFor(() -> of.recount(id, level.counted(onHand)));
      }
      case "write-off" -> amount.blamedFor(() -> of.writeOff(id, counter.line(amount.amount())));
      case "pause" -> at.blamedFor(() -> of.pause(id, counter));
      case "resume" -> at.blamedFor(() -> of.resume(id, counter));
      case "set-limit" -> amount.blamedFor(() -> of.setLimit(id, counter, amount.amount()));
      default -> of.clearLimit(id, counter);
    };
  }

  private static String noteOf(@Nullable Principal user, Field reason) {
    String why = reason.text(MAX_REASON_BYTES);
    if (why.isBlank()) {
      throw Refusal.bad("reason", "is required");
    }
    StringBuilder who = new StringBuilder();
    (user == null ? "anonymous" : String.valueOf(user.getName()))
        .codePoints()
        .limit(MAX_USER_CHARS)
        .forEach(who::appendCodePoint);
    return who + ": " + why;
  }

  private Headroom viewOf(@Nullable String tenant) {
    Field field = new Field("tenant", tenant);
    return field.isGiven() ? headroom.tenant(field.text()) : headroom;
  }

  private static Address address(
      @Nullable String name,
      @Nullable String key,
      @Nullable String kind,
      @Nullable String at,
      @Nullable String lot) {
    return new Address(
        new Field("name", name),
        new Field("key", key),
        new Field("kind", kind),
        new Field("at", at),
        new Field("lot", lot));
  }

  private static WebEndpointResponse<Object> answer(Supplier<WebEndpointResponse<Object>> request) {
    try {
      return request.get();
    } catch (Refusal refusal) {
      return error(refusal.status, refusal.field, refusal);
    } catch (RequestConflictException e) {
      return error(409, "id", e);
    } catch (IllegalArgumentException e) {
      // All other fields are checked by now, so the counter does not allow this.
      return error(400, "name", e);
    } catch (IllegalStateException e) {
      return error(500, "", e);
    } catch (HeadroomException e) {
      return error(503, "", e);
    }
  }

  private static WebEndpointResponse<Object> error(int status, String field, RuntimeException why) {
    String message = String.valueOf(why.getMessage());
    return new WebEndpointResponse<>(
        OperationResponseBody.of(
            field.isEmpty() ? Map.of("error", message) : Map.of("field", field, "error", message)),
        status);
  }
}
