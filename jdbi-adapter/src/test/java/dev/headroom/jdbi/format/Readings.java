package dev.headroom.jdbi.format;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import java.util.ArrayList;
import java.util.List;

/** What the API says of a dump, to compare with what it says after the same calls today. */
final class Readings {
  private Readings() {}

  static List<Object> of(Headroom view, List<SampleLedger.Story> stories, List<Counter> counters) {
    List<Object> all = new ArrayList<>();
    stories.forEach(story -> all.add(view.request(story.id()).orElseThrow()));
    for (Counter counter : counters) {
      all.add(view.level(counter));
      all.addAll(view.history(counter, SampleLedger.WRITTEN, 0, 1_000));
      all.addAll(view.openHolds(counter, "", 100));
      view.rejections(counter, "", 100).forEach(rejection -> all.add(rejection.shortfall()));
    }
    return all;
  }

  /** Leaves out a level's mark, which is no figure. */
  static String text(Object reading) {
    return reading.toString().replaceAll(", mark=.*", "");
  }
}
