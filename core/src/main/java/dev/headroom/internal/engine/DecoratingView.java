package dev.headroom.internal.engine;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Outcome;
import dev.headroom.Write;
import dev.headroom.Writes;
import dev.headroom.internal.Texts;
import dev.headroom.internal.Work;
import dev.headroom.internal.plan.Attachment;
import dev.headroom.internal.plan.Command;
import dev.headroom.spi.ForwardingHeadroom;
import dev.headroom.spi.StoreWriter;
import java.util.Collection;
import java.util.function.Consumer;

/** A view whose writes carry something more: a note, or a writer. */
public final class DecoratingView extends ForwardingHeadroom {

  private static final int MAX_NOTE_BYTES = 1_000;

  private final Headroom headroom;
  private final Consumer<Command> amendment;
  private final boolean hasWriter;

  private DecoratingView(Headroom headroom, Consumer<Command> amendment, boolean hasWriter) {
    this.headroom = headroom;
    this.amendment = amendment;
    this.hasWriter = hasWriter;
  }

  public static Headroom note(Headroom headroom, String note) {
    return new DecoratingView(headroom, noting(note), false);
  }

  public static AsyncHeadroom note(AsyncHeadroom async, String note) {
    return amending(async, noting(note));
  }

  private static Consumer<Command> noting(String note) {
    String checked = Texts.within("note", note, 0, MAX_NOTE_BYTES);
    return command -> command.note(checked);
  }

  public static Headroom with(Headroom headroom, StoreWriter<?> writer, Object value) {
    return new DecoratingView(headroom, attaching(writer, value), true);
  }

  public static Headroom with(
      Headroom headroom, Runnable work, Consumer<Outcome.Rejected> ifRejected) {
    return with(headroom, Work.WRITER, new Work(work, ifRejected));
  }

  public static AsyncHeadroom with(AsyncHeadroom async, StoreWriter<?> writer, Object value) {
    return amending(async, attaching(writer, value));
  }

  private static Consumer<Command> attaching(StoreWriter<?> writer, Object value) {
    Attachment attachment = new Attachment(writer, value);
    return command -> command.attach(attachment);
  }

  @Override
  protected Headroom delegate() {
    return headroom;
  }

  @Override
  protected <R> R intercept(Write write, Writes<R> next) {
    return next.submit(new DecoratedWrite.Amended(write, amendment));
  }

  @Override
  public long forget(Collection<Counter> counters) {
    if (hasWriter) {
      throw new IllegalStateException("forget commits in chunks, and so takes no writer or work");
    }
    return headroom.forget(counters);
  }

  @Override
  public Headroom tenant(String tenant) {
    return new DecoratingView(headroom.tenant(tenant), amendment, hasWriter);
  }

  @Override
  public Headroom onItsOwn() {
    return new DecoratingView(headroom.onItsOwn(), amendment, hasWriter);
  }

  private static AsyncHeadroom amending(AsyncHeadroom async, Consumer<Command> amendment) {
    return new ForwardingAsync(
        async, write -> async.submit(new DecoratedWrite.Amended(write, amendment)));
  }
}
