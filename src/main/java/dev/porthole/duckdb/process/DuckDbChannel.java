package dev.porthole.duckdb.process;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.duckdb.child.ChildMessage;
import dev.porthole.duckdb.child.ChildMessage.MessageType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection to DuckDB in the child, under one call's deadline. It belongs to one thread. */
public final class DuckDbChannel implements AutoCloseable {
  /** A statement that ignores an interrupt for so long is ended with the process. */
  private static final Duration KILL_AFTER = Duration.ofMillis(1500);

  private static final Duration CLOSING = Duration.ofMillis(150);

  private final DuckDbProcess process;
  private final int number;
  private final Deadline deadline;
  private @Nullable Deadline slice;
  private volatile LongConsumer progress = _ -> {};
  private int sent;
  private boolean posted;
  private volatile int answered;
  private volatile int closing;
  private @Nullable ChildMessage reply;

  DuckDbChannel(DuckDbProcess process, int number, Deadline deadline) {
    this.process = process;
    this.number = number;
    this.deadline = deadline;
  }

  /** Runs Porthole's own statements. */
  public void execute(String script) {
    request(MessageType.EXECUTE, ChildMessage.oneRow(script));
  }

  /** All rows of Porthole's own query, as text. NULL is empty. */
  public List<List<String>> select(String sql, String... values) {
    return all("SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (" + sql + ")", values);
  }

  /** Starts a statement. Its result's columns must all be text. */
  public ChildMessage query(String sql, @Nullable String[] values, int sentChars) {
    return request(
        MessageType.QUERY,
        List.<@Nullable String[]>of(new String[] {sql, Integer.toString(sentChars)}, values));
  }

  /** The same, to its end, with whole values. NULL is empty. */
  public List<List<String>> all(String sql, @Nullable String[] values) {
    ChildMessage first = query(sql, values, Integer.MAX_VALUE);
    List<@Nullable String[]> rows = new ArrayList<>(first.rows());
    for (ChildMessage last = first; last.type() == MessageType.MORE; rows.addAll(last.rows())) {
      last = fetch(OptionalInt.empty());
    }
    return rows.stream()
        .skip(1)
        .map(row -> Stream.of(row).map(cell -> Objects.requireNonNullElse(cell, "")).toList())
        .toList();
  }

  /** The next rows or, for a column, its whole value in the last row. */
  public ChildMessage fetch(OptionalInt column) {
    return request(
        MessageType.FETCH,
        column.isPresent() ? ChildMessage.oneRow(Integer.toString(column.getAsInt())) : List.of());
  }

  public void onProgress(LongConsumer listener) {
    progress = listener;
  }

  /** Throws {@link DuckDbError}, {@link ProcessEnded}, or a {@link Failure} when time is up. */
  public ChildMessage request(MessageType type, List<@Nullable String[]> rows) {
    post(type, rows);
    return reply();
  }

  /** Sends a request and lets the caller work on. Its error is thrown by the next one. */
  public void post(MessageType type, List<@Nullable String[]> rows) {
    if (posted) {
      reply();
    }
    checkTime();
    int sequence = ++sent;
    try (Deadline.Alarm _ = deadline.onStop(() -> stop(sequence))) {
      process.send(new ChildMessage(number, sequence, type, rows));
    }
    posted = true;
  }

  private ChildMessage reply() {
    posted = false;
    int sequence = sent;
    ChildMessage answer;
    try (Deadline.Alarm _ = deadline.onStop(this::wake);
        Deadline.Alarm _ =
            deadline.onStop((slice == null ? deadline : slice).remaining(), () -> stop(sequence))) {

      answer = await(deadline);
    }
    if (answer == null) {
      stop(sequence);
      deadline.check();
      throw requireNonNull(process.ended());
    }
    if (answer.type() != MessageType.ERROR) {
      return answer;
    }
    checkTime();
    if (!answer.text(0).isEmpty()) {
      throw new Failure(Failure.Kind.valueOf(answer.text(0)), answer.text(1));
    }
    DuckDbError error = DuckDbError.of(answer.text(1));
    // After one of these the instance refuses every statement.
    if (error.type().equalsIgnoreCase("FATAL")) {
      process.kill(ProcessEnded.EndCause.KILLED);
    }
    throw error;
  }

  private void checkTime() {
    deadline.check();
    if (slice != null) {
      slice.check();
    }
  }

  /** See {@link Session#within}. */
  public <T> Optional<T> within(Duration time, Supplier<T> work) {
    Deadline outer = slice;
    Deadline inner = new Deadline((outer == null ? deadline : outer).share(1, time));
    slice = inner;
    try {
      return Optional.of(work.get());
    } catch (Failure e) {
      deadline.check();
      if (e.kind() != Failure.Kind.TIMED_OUT || !inner.isOver()) {
        throw e;
      }
      return Optional.empty();
    } finally {
      slice = outer;
    }
  }

  /** Null if the time or the process ended first. */
  private synchronized @Nullable ChildMessage await(Deadline until) {
    try {
      while (answered < sent && process.ended() == null && !until.isOver()) {
        wait(until.remaining().toMillis() + 1);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      deadline.cancel();
    }
    return answered < sent ? null : reply;
  }

  private void stop(int sequence) {
    // On another thread, since the pipe is full if the child is frozen.
    Thread.startVirtualThread(
        () -> process.send(new ChildMessage(number, sequence, MessageType.INTERRUPT, List.of())));
    CompletableFuture.delayedExecutor(KILL_AFTER.toMillis(), TimeUnit.MILLISECONDS)
        .execute(
            () -> {
              if (answered < sequence) {
                process.kill(ProcessEnded.EndCause.KILLED);
              }
            });
  }

  synchronized void receive(ChildMessage message) {
    if (message.type() == MessageType.PROGRESS) {
      progress.accept(Long.parseLong(message.text(0)));
      return;
    }
    reply = message;
    answered = message.sequence();
    if (answered == closing) {
      process.forget(number);
    }
    notifyAll();
  }

  synchronized void wake() {
    notifyAll();
  }

  @Override
  public void close() {
    close("");
  }

  /** A result that was not read to its end may still be worked on, so closing is watched too. */
  void close(String instance) {
    boolean idle = answered == sent;
    closing = ++sent;
    process.send(new ChildMessage(number, sent, MessageType.CLOSE, ChildMessage.oneRow(instance)));
    if (!idle || await(new Deadline(CLOSING)) == null) {
      stop(sent);
    }
  }
}
