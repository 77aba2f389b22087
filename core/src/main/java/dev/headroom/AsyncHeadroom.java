package dev.headroom;

import dev.headroom.internal.Work;
import dev.headroom.internal.engine.DecoratingView;
import dev.headroom.spi.StoreWriter;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * The writes of a {@link Headroom}, as futures: no call waits for its commit.
 *
 * <p>Invalid input throws at once. Every other failure, a full queue included, completes the future
 * exceptionally. Futures complete on the builder's {@link HeadroomBuilder#executor executor}, never
 * on a thread that commits.
 *
 * <p>A future's {@code cancel} returns true only if the call was still in the queue and has been
 * withdrawn. Otherwise the call continues, and the future gets its outcome.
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
