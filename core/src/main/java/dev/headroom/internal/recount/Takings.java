package dev.headroom.internal.recount;

import dev.headroom.internal.stock.Piece;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What requests on a {@link Twin} have taken, have got for their debts or, if negative, have given
 * back, in order. A rerun may make thousands of cancels, so each looks up only the requests that it
 * reaches.
 */
final class Takings {
  record Taking(int position, String request, List<Piece> units) {
    boolean isGain() {
      return units.get(0).amount().signum() > 0;
    }

    boolean isCover() {
      return isGain() && units.get(0).lot() != null && units.get(0).debt() != Piece.DIRECT;
    }
  }

  private final List<Taking> all = new ArrayList<>();
  private final Map<String, List<Taking>> byRequest = new HashMap<>();

  void add(String request, List<Piece> units) {
    Taking taking = new Taking(all.size(), request, units);
    all.add(taking);
    byRequest.computeIfAbsent(request, any -> new ArrayList<>(2)).add(taking);
  }

  int size() {
    return all.size();
  }

  Taking get(int position) {
    return all.get(position);
  }

  /** Returns one request's takings from a position on. */
  List<Taking> of(String request, int from) {
    List<Taking> own = byRequest.getOrDefault(request, List.of());
    int first = own.size();
    while (first > 0 && own.get(first - 1).position >= from) {
      first--;
    }
    return own.subList(first, own.size());
  }
}
