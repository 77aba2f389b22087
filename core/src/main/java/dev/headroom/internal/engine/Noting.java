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
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Op;
import dev.headroom.spi.ForwardingHeadroom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** A view whose writes carry a note. */
public final class Noting extends ForwardingHeadroom {
  private static final int MAX_BYTES = 1_000;

  private final Headroom headroom;
  private final String note;

  public Noting(Headroom headroom, String note) {
    this.headroom = headroom;
    this.note = Texts.within("note", note, 0, MAX_BYTES);
  }

  @Override
  protected Headroom delegate() {
    return headroom;
  }

  @Override
  public Outcome submit(Write write) {
    return write instanceof Op.OfUser op ? headroom.submit(new Noted(op, note)) : write.on(this);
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
  public Headroom note(String other) {
    return headroom.note(other);
  }

  @Override
  public Headroom tenant(String tenant) {
    return headroom.tenant(tenant).note(note);
  }

  @Override
  public AsyncHeadroom async() {
    AsyncHeadroom async = headroom.async();
    return new AsyncHeadroom() {
      @Override
      public CompletableFuture<Outcome> submit(Write write) {
        return write instanceof Op.OfUser op ? async.submit(new Noted(op, note)) : write.on(this);
      }
    };
  }

  private record Noted(Op.OfUser op, String note) implements Op.OfUser {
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
      command.note(note);
      return command;
    }

    @Override
    public Decision decide(Command command, Books books) {
      return op.decide(command, books);
    }
  }
}
