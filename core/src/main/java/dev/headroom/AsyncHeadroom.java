package dev.headroom;

import dev.headroom.internal.Work;
import dev.headroom.internal.engine.DecoratingView;
import dev.headroom.spi.StoreWriter;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * The writes of a {@link Headroom}, without waiting for their commit.
 *
 * <p>Invalid input throws at once. Every other failure, overload too, completes the future. Futures
 * complete on the builder's {@code executor}, never on one that commits. {@code cancel} returns
 * true only if it withdrew the call from the queue; otherwise the future still gets the verdict.
 */
public interface AsyncHeadroom extends Writes<CompletableFuture<Outcome>> {

  /** As {@link Headroom#note}. */
  default AsyncHeadroom note(String note) {
    return DecoratingView.note(this, note);
  }

  /** As {@link Headroom#with(Runnable)}. */
  default AsyncHeadroom with(Runnable work) {
    return with(work, Work.NOTHING);
  }

  /** As {@link Headroom#with(Runnable, Consumer)}. */
  default AsyncHeadroom with(Runnable work, Consumer<Outcome.Rejected> ifRejected) {
    return DecoratingView.with(this, Work.WRITER, new Work(work, ifRejected));
  }

  /** As {@link Headroom#with(StoreWriter, Object)}. */
  default <T> AsyncHeadroom with(StoreWriter<T> writer, T value) {
    return DecoratingView.with(this, writer, value);
  }
}
