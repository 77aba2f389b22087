package dev.headroom.internal.engine;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.StockLevel;
import dev.headroom.Write;
import dev.headroom.Writes;
import dev.headroom.internal.Texts;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Attachment;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Op;
import dev.headroom.spi.ForwardingHeadroom;
import dev.headroom.spi.StoreWriter;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * A view whose writes carry something more: a note, or a writer. The view made last amends first.
 */
public final class Amending extends ForwardingHeadroom {

  private static final int MAX_NOTE_BYTES = 1_000;

  private final Headroom headroom;
  private final Consumer<Command> amendment;

  private Amending(Headroom headroom, Consumer<Command> amendment) {
    this.headroom = headroom;
    this.amendment = amendment;
  }

  public static Headroom note(Headroom headroom, String note) {
    return new Amending(headroom, noting(note));
  }

  public static AsyncHeadroom note(AsyncHeadroom async, String note) {
    return new Async(async, noting(note));
  }

  private static Consumer<Command> noting(String note) {
    String checked = Texts.within("note", note, 0, MAX_NOTE_BYTES);
    return command -> command.note(checked);
  }

  public static Headroom with(Headroom headroom, StoreWriter<?> writer, Object value) {
    return new Amending(headroom, attaching(writer, value));
  }

  public static AsyncHeadroom with(AsyncHeadroom async, StoreWriter<?> writer, Object value) {
    return new Async(async, attaching(writer, value));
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
  public Outcome submit(Write write) {
    return write instanceof Op.OfUser op
        ? headroom.submit(new Amended(op, amendment))
        : write.on(this);
  }

  @Override
  public long recountAll(
      String bulkId,
      Iterable<StockLevel.Count> counts,
      Consumer<Counter> stale,
      LongConsumer progress) {
    return new BulkRecount(this, bulkId, stale).run(counts, progress);
  }

  @Override
  public Headroom tenant(String tenant) {
    return new Amending(headroom.tenant(tenant), amendment);
  }

  @Override
  public AsyncHeadroom async() {
    return new Async(headroom.async(), amendment);
  }

  private record Async(AsyncHeadroom async, Consumer<Command> amendment) implements AsyncHeadroom {
    @Override
    public CompletableFuture<Outcome> submit(Write write) {
      return write instanceof Op.OfUser op
          ? async.submit(new Amended(op, amendment))
          : write.on(this);
    }
  }

  private record Amended(Op.OfUser op, Consumer<Command> amendment) implements Op.OfUser {
    @Override
    public Operation operation() {
      return op.operation();
    }

    @Override
    public <R> R on(Writes<R> writes) {
      return writes.submit(this);
    }

    @Override
    public Command check(Arguments in) {
      Command command = op.check(in);
      amendment.accept(command);
      return command;
    }

    @Override
    public Decision decide(Command command, Books books) {
      return op.decide(command, books);
    }
  }
}
