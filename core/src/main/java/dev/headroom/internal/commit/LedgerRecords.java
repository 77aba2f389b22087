package dev.headroom.internal.commit;

import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.internal.Slices;
import dev.headroom.internal.format.IndexFormat;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.format.PendingFormat;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Link;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Pending;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Account;
import dev.headroom.internal.plan.Plan;
import dev.headroom.internal.plan.StockAccount;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The ledger rows that a plan writes beside its requests. */
final class LedgerRecords {
  private static final int TAKERS_IN_A_ROW = 500;

  private final Plan plan;
  private final long token;
  private final List<LedgerRow> rows = new ArrayList<>();
  private final Map<RequestId, Set<Link>> links = new HashMap<>(0);

  private LedgerRecords(Plan plan) {
    this.plan = plan;
    this.token = plan.pending().stamp().token();
  }

  /**
   * Returns its pages of history, the index rows that find those and its rejections, and its row in
   * the queue of the feed.
   */
  static List<LedgerRow> of(Plan plan, boolean joined, boolean sharded) {
    LedgerRecords records = new LedgerRecords(plan);
    plan.accounts().forEach(records::addPages);
    records.addLinks();
    records.addRejections();
    records.rows.addAll(plan.sideRows().written());
    Pending pending = plan.pending();
    if (!pending.isEmpty()) {
      RowId any =
          plan.accounts().isEmpty()
              ? plan.requests().keySet().iterator().next()
              : plan.accounts().get(0).before().id();
      records.rows.add(
          PendingFormat.encode(
              PendingFormat.key(
                  PendingFormat.ownerFor(any.tenant(), sharded), joined, pending.stamp()),
              pending));
    }
    return records.rows;
  }

  /**
   * Returns whether the request's own row names its pages of history, so that it needs no index
   * row.
   */
  static boolean namesItsPages(Operation operation) {
    return operation == Operation.DEDUCT || operation == Operation.RESERVE;
  }

  private void addPages(Account account) {
    CounterId counter = account.before().id();
    if (account instanceof StockAccount item) {
      addTakers(item);
    }
    for (Page page : account.pages(plan.at())) {
      rows.add(PageFormat.encode(counter, page, token));
      for (Entry entry : page.entries()) {
        if (!namesItsPages(entry.operation()) && !entry.requestId().isEmpty()) {
          links
              .computeIfAbsent(
                  new RequestId(counter.tenant(), entry.requestId()), id -> new LinkedHashSet<>())
              .add(new Link(counter, page.position()));
        }
      }
    }
  }

  private void addTakers(StockAccount item) {
    item.inventory()
        .takers()
        .forEach(
            (lot, takers) -> {
              long row = token;
              for (List<String> ids : Slices.of(List.copyOf(takers), TAKERS_IN_A_ROW)) {
                rows.add(IndexFormat.takers(item.id(), lot, row++, plan.at(), ids));
              }
            });
  }

  private void addLinks() {
    links.forEach(
        (id, pages) -> {
          Request request = plan.requests().get(id);
          if (request != null) {
            request
                .verdict()
                .effects()
                .forEach(effect -> pages.remove(new Link(effect.counter(), effect.page())));
          }
          if (!pages.isEmpty()) {
            rows.add(IndexFormat.links(id, token, plan.at(), List.copyOf(pages)));
          }
        });
  }

  private void addRejections() {
    Map<CounterId, Set<String>> rejected = new HashMap<>(0);
    plan.requests()
        .forEach(
            (id, request) -> {
              Verdict verdict = request.verdict();
              boolean lackedRoom =
                  verdict.reason() == Reason.INSUFFICIENT || verdict.reason() == Reason.PAUSED;
              if (lackedRoom && verdict.token() == token) {
                verdict
                    .effects()
                    .forEach(
                        effect ->
                            rejected
                                .computeIfAbsent(
                                    effect.counter().series(), series -> new LinkedHashSet<>())
                                .add(id.text()));
              }
            });
    rejected.forEach(
        (series, ids) ->
            rows.add(IndexFormat.rejections(series, token, plan.at(), List.copyOf(ids))));
  }
}
