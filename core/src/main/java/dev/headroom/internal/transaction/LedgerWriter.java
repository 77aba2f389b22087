package dev.headroom.internal.transaction;

import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.rules.Account;
import dev.headroom.internal.rules.Page;
import dev.headroom.internal.rules.Plan;
import dev.headroom.internal.rules.Request;
import dev.headroom.spi.HistoryRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.Key;
import dev.headroom.spi.RequestRow;
import dev.headroom.spi.StoreTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Writes a plan's requests, holds and history, with no statement for what is already right. */
final class LedgerWriter {
  private LedgerWriter() {}

  static void write(StoreTransaction tx, String tenant, RequestLocks locks, Plan plan, long now) {
    List<RequestRow> changed = new ArrayList<>();
    List<HoldRow> oldHolds = new ArrayList<>();
    List<HoldRow> newHolds = new ArrayList<>();
    for (Map.Entry<Key, Request> entry : plan.requests().entrySet()) {
      Key id = entry.getKey();
      Request request = entry.getValue();
      if (!request.equals(locks.written(id))) {
        changed.add(RequestFormat.encode(id, request));
      }
      Request found = locks.found().get(id);
      if (found != null) {
        oldHolds.addAll(found.holdRows(tenant, id));
      }
      newHolds.addAll(request.holdRows(tenant, id));
    }
    List<Key> unused = new ArrayList<>();
    for (Key id : locks.inserted().keySet()) {
      if (!plan.requests().containsKey(id)) {
        unused.add(id);
      }
    }
    List<HistoryRow> pages = new ArrayList<>();
    for (Account account : plan.accounts()) {
      for (Page page : account.pages(now)) {
        pages.add(PageFormat.encode(account.before().key(), page));
      }
    }
    unlessEmpty(changed, tx::updateRequests);
    unlessEmpty(unused, tx::deleteRequests);
    unlessEmpty(oldHolds, tx::deleteHolds);
    unlessEmpty(newHolds, tx::insertHolds);
    unlessEmpty(pages, tx::insertHistory);
  }

  private static <T> void unlessEmpty(List<T> rows, Consumer<List<T>> statement) {
    if (!rows.isEmpty()) {
      statement.accept(rows);
    }
  }
}
