package dev.headroom.model.units;

import dev.headroom.Draw;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Works out what lines and draws come to, by picking one unit at a time. */
final class Picker {
  /** What is taken from each place that was named. */
  final Map<Place, Long> picked = new LinkedHashMap<>();

  /** Where there was too little, with what a line wanted or, for a draw, null. */
  final Map<Place, Long> lacking = new LinkedHashMap<>();

  private final Stockroom room;

  Picker(Stockroom room, Map<Place, Long> lines) {
    this.room = room;
    picked.putAll(lines);
    lines.forEach(
        (place, units) -> {
          if (left(place) < 0) {
            lacking.put(place, units);
          }
        });
  }

  void draw(Draw draw, List<Place> sources) {
    long amount = draw.amount().longValueExact();
    sources.forEach(source -> picked.putIfAbsent(source, 0L));
    lacking.replaceAll((place, units) -> sources.contains(place) ? null : units);
    List<Place> usable =
        draw.isWhole()
            ? sources.stream().filter(source -> left(source) >= amount).limit(1).toList()
            : sources;
    List<Place> basket = new ArrayList<>();
    for (Place source : usable) {
      for (; basket.size() < amount && left(source) > 0; basket.add(source)) {
        picked.merge(source, 1L, Long::sum);
      }
    }
    if (basket.size() < draw.least().longValueExact()) {
      basket.forEach(source -> picked.merge(source, -1L, Long::sum));
      sources.forEach(source -> lacking.put(source, null));
    }
  }

  private long left(Place place) {
    return room.count(place).free() - picked.get(place);
  }
}
