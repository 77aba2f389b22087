package dev.headroom.jdbi.internal.migration;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Operation;
import dev.headroom.RequestState;
import dev.headroom.internal.Damage;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Debt;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.Request;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives each request that an item of format 2 still owes a debt of its own. Deliveries cover the
 * oldest backorders first, so these are the newest ones, which the item's last pages of history
 * name. Their rows get the new debts' numbers; no other row of the ledger changes.
 */
final class OpenShortage {
  private static final int PAGES_AT_ONCE = 20;
  private static final String HOLD_ROW =
      "tenant = ? AND counter_key = ? AND closed_at = ? AND expires_at = ? AND request_id = ? AND lapses_at = ?";

  /** Without its request, since an item may have very many. */
  private record Backorder(RequestId id, BigDecimal held, BigDecimal sold) {}

  private final Statements sql;
  private final CounterId item;
  private final long oldKey;
  private final Set<String> seen = new HashSet<>();

  /** The newest first. */
  private final List<Backorder> owedTo = new ArrayList<>();

  /** What is left of the shortage for the item itself, and for the requests that it has covered. */
  private Debt shared;

  OpenShortage(Statements sql, CounterId item, Debt shortage) {
    this.sql = sql;
    this.item = item;
    shared = shortage;
    oldKey = LotInfo.OWED + shortage.number();
  }

  /** Returns the debts that take the shortage's place, in order. */
  List<Debt> split() throws SQLException {
    boolean hasCoveredOthers = shared.owed().signum() == 0 || findBackorders();
    BigDecimal claimed =
        owedTo.stream().map(each -> each.held.add(each.sold)).reduce(ZERO, BigDecimal::add);
    // The oldest keeps the old number unless that is still needed, so one backorder changes no row.
    boolean staysShared =
        hasCoveredOthers || owedTo.isEmpty() || claimed.compareTo(shared.owed()) < 0;
    long number = shared.number() + owedTo.size() - (staysShared ? 0 : 1);
    Deque<Debt> debts = new ArrayDeque<>();
    for (Backorder backorder : owedTo) {
      debts.push(takeShare(number, true, backorder.id, backorder.held));
      debts.push(takeShare(number, false, backorder.id, backorder.sold));
      if (number != shared.number()) {
        renumber(backorder, LotInfo.OWED + number);
      }
      number--;
    }
    if (staysShared) {
      debts.push(shared);
    }
    return List.copyOf(debts);
  }

  /**
   * Goes back until all that is owed has a request. Returns whether an older one has a share too.
   */
  private boolean findBackorders() throws SQLException {
    BigDecimal rest = shared.owed();
    for (long before = Long.MAX_VALUE; ; ) {
      List<LedgerRow.OfHistory> rows = pagesBefore(before);
      for (LedgerRow.OfHistory row : rows) {
        before = row.position();
        Page page = Damage.logging(() -> PageFormat.decode(row)).orElse(null);
        if (page == null) {
          return true;
        }
        for (int i = page.entries().size() - 1; i >= 0; i--) {
          Backorder backorder = backorderOf(page.entries().get(i));
          if (backorder != null && rest.signum() <= 0) {
            return true;
          } else if (backorder != null) {
            owedTo.add(backorder);
            rest = rest.subtract(backorder.held).subtract(backorder.sold);
          }
        }
        if (opensWithNothingOwed(page)) {
          return false;
        }
      }
      if (rows.size() < PAGES_AT_ONCE) {
        return false;
      }
    }
  }

  /** A page has the floor as it was afterwards. */
  private static boolean opensWithNothingOwed(Page page) {
    return page.entries().stream().noneMatch(entry -> entry.operation() == Operation.SET_FLOOR)
        && page.position() == Page.positionOf(LedgerRow.OfHistory.startOf(page.version()), 0)
        && page.limit().add(page.rowState().floor()).compareTo(page.used()) >= 0;
  }

  private List<LedgerRow.OfHistory> pagesBefore(long position) throws SQLException {
    return sql.query(
        "SELECT position, written_at, body FROM headroom_ledger WHERE tenant = ? AND kind = 'H' AND subject = ? AND position < ? ORDER BY position DESC LIMIT "
            + PAGES_AT_ONCE,
        row -> new LedgerRow.OfHistory(item, row.getLong(1), 0, row.getLong(2), row.getString(3)),
        item.tenant(),
        item.bytes(),
        position);
  }

  /** Returns null unless the entry is the last by which a request got a share of the shortage. */
  private @Nullable Backorder backorderOf(Entry entry) throws SQLException {
    if (entry.usedChange().signum() <= 0
        || entry.claimant().isEmpty()
        || !seen.add(entry.claimant())) {
      return null;
    }
    RequestId id = new RequestId(item.tenant(), entry.claimant());
    Request request = request(id);
    if (request == null) {
      return null;
    }
    // A hold that has been swept has no rows, though its request does not say so.
    List<BigDecimal> held =
        request.state() != RequestState.HELD
            ? List.of()
            : sql.query(
                "SELECT amount FROM headroom_hold WHERE " + HOLD_ROW,
                row -> row.getBigDecimal(1),
                holdRow(id, request).toArray());
    Charge sold = Charge.byCounter(request.sold()).getOrDefault(item, new Charge(item, ZERO));
    Backorder found =
        new Backorder(id, held.isEmpty() ? ZERO : held.get(0), Part.at(sold.parts(), oldKey));
    return found.held.add(found.sold).signum() > 0 ? found : null;
  }

  private @Nullable Request request(RequestId id) throws SQLException {
    return sql
        .query(
            "SELECT written_at, body FROM headroom_ledger WHERE tenant = ? AND kind = 'R' AND subject = ? AND position = 0",
            row -> new LedgerRow.OfRequest(id, row.getLong(1), row.getString(2)),
            id.tenant(),
            id.bytes())
        .stream()
        .flatMap(row -> Damage.logging(() -> RequestFormat.decode(row)).stream())
        .findAny()
        .orElse(null);
  }

  private List<Object> holdRow(RequestId id, Request hold) {
    return List.of(item.tenant(), item.bytes(), HoldRow.OPEN, hold.deadline(), id.bytes(), oldKey);
  }

  /**
   * Takes so much from the shortage's end: what is owed, the latest lots, and then undated units.
   */
  private Debt takeShare(long number, boolean held, RequestId id, BigDecimal amount) {
    Debt share = new Debt(number, held, id.text(), ZERO, List.of());
    List<Part> parts = new ArrayList<>(shared.covers());
    parts.add(new Part(LotInfo.OWED, shared.owed()));
    Collections.reverse(parts);
    List<Part> taken = Part.first(parts, amount);
    for (Part part : taken) {
      if (part.amount().signum() > 0) {
        share = share.plus(part.lapsesAt(), part.amount());
        shared = shared.plus(part.lapsesAt(), part.amount().negate());
      }
    }
    BigDecimal undated = amount.subtract(Part.sum(taken));
    return undated.signum() > 0 ? share.plus(LotInfo.UNDATED, undated) : share;
  }

  private void renumber(Backorder backorder, long newKey) throws SQLException {
    Request request =
        requireNonNull(request(backorder.id))
            .withParts(
                charge -> {
                  BigDecimal amount =
                      charge.counter().equals(item) ? Part.at(charge.parts(), oldKey) : ZERO;
                  List<Part> moved =
                      List.of(new Part(oldKey, amount.negate()), new Part(newKey, amount));
                  return amount.signum() == 0
                      ? charge
                      : charge.with(Part.plus(charge.parts(), moved), charge.resets());
                });
    sql.update(
        "UPDATE headroom_ledger SET body = ? WHERE tenant = ? AND kind = 'R' AND subject = ? AND position = 0",
        RequestFormat.encode(backorder.id, request).body(),
        item.tenant(),
        backorder.id.bytes());
    if (backorder.held.signum() > 0) {
      List<Object> arguments = new ArrayList<>(List.of(newKey));
      arguments.addAll(holdRow(backorder.id, request));
      sql.update("UPDATE headroom_hold SET lapses_at = ? WHERE " + HOLD_ROW, arguments.toArray());
    }
  }
}
