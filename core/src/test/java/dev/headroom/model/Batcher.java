package dev.headroom.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Headroom;
import dev.headroom.HeadroomListener;
import dev.headroom.Outcome;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** Forces calls into one batch, by keeping an instance's only lane busy while they queue up. */
final class Batcher implements HeadroomListener {
  private final List<Integer> sizes = new CopyOnWriteArrayList<>();
  private volatile CompletableFuture<Void> laneBusy = new CompletableFuture<>();
  private volatile CompletableFuture<Void> allQueued = CompletableFuture.completedFuture(null);

  @Override
  public void onAttempt(int batchSize) {
    sizes.add(batchSize);
    laneBusy.complete(null);
    allQueued.join();
  }

  /** Returns each call's outcome or exception. */
  List<Object> send(Headroom instance, List<Call> calls) {
    laneBusy = new CompletableFuture<>();
    allQueued = new CompletableFuture<>();
    sizes.clear();
    CompletableFuture<Outcome> plug = instance.async().confirm("no such request");
    List<CompletableFuture<Outcome>> futures;
    try {
      CompletableFuture.anyOf(laneBusy, plug).join();
      futures = calls.stream().map(call -> call.on(instance.async())).toList();
    } finally {
      allQueued.complete(null);
    }
    List<Object> answers =
        futures.stream()
            .map(future -> future.<Object>handle((outcome, e) -> e == null ? outcome : e).join())
            .toList();
    assertThat(sizes).as("batch sizes").contains(calls.size());
    return answers;
  }
}
