package dev.porthole.insight.compare;

import dev.porthole.database.Deadline;
import dev.porthole.database.Session;
import dev.porthole.database.schema.Table;
import dev.porthole.database.source.Source;
import dev.porthole.files.DataFormat;
import dev.porthole.sql.Dialect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The two databases of a comparison. Neither is kept locked while the other is read. */
public record DatabasePair(Pair<Source> sources, Deadline deadline) {
  /** As a worker has: SQLite recurses on nested views. */
  private static final long STACK_BYTES = 128L << 20;

  /** What an answer calls them. */
  public Pair<String> names() {
    Pair<String> names = sources.map(Source::schemaName);
    return names.isSame() ? new Pair<>("database", "other") : names;
  }

  public Pair<Dialect> dialects() {
    return sources.map(source -> source.database().dialect());
  }

  /** Each side's notes with its name, after a warning if the two are one. */
  List<String> notes(Pair<List<String>> ofSides) {
    List<String> notes = new ArrayList<>();
    if (sources.map(Source::database).isSame()) {
      notes.add("Both sides are the same database.");
    }
    ofSides
        .with(names(), (own, name) -> own.stream().map(note -> "In " + name + ": " + note).toList())
        .both()
        .forEach(notes::addAll);
    return notes;
  }

  /** A data file's table is named after the file, so two such files need not agree on it. */
  boolean areSingleTableFiles(Pair<List<Table>> tables) {
    return sources
        .with(tables, (source, own) -> own.size() == 1 && isNamedAfterFile(source, own.getFirst()))
        .equals(new Pair<>(true, true));
  }

  private static boolean isNamedAfterFile(Source source, Table table) {
    return source.file() instanceof Path file
        && DataFormat.of(file).isPresent()
        && Source.plainName(table.name()).equalsIgnoreCase(Source.stem(file.toString()));
  }

  /**
   * Runs the work on both at once, each with its own input, session and thread. The first failure
   * stops the other side, and is thrown once both have ended. The work may run again.
   */
  <I, T> Pair<T> read(Pair<I> inputs, BiFunction<Session, I, T> work) {
    Deadline both = deadline.attempt();
    AtomicLong reported = new AtomicLong(-1);
    both.onProgress(
        (second, message) -> {
          if (reported.getAndAccumulate(second, Math::max) < second) {
            deadline.reportProgress(message);
          }
        });
    AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();
    Pair<CompletableFuture<T>> results =
        sources.with(
            inputs,
            (source, input) ->
                CompletableFuture.supplyAsync(
                        () -> source.database().read(both, session -> work.apply(session, input)),
                        Thread.ofPlatform().name("porthole-compare").daemon().stackSize(STACK_BYTES)
                            ::start)
                    .whenComplete(
                        (_, failure) -> {
                          if (failure != null
                              && firstFailure.compareAndSet(null, failure.getCause())) {
                            both.cancel();
                          }
                        }));
    CompletableFuture.allOf(results.base(), results.other()).exceptionally(_ -> null).join();
    return switch (firstFailure.get()) {
      case RuntimeException failure -> throw failure;
      case Error error -> throw error;
      case null, default -> results.map(CompletableFuture::join);
    };
  }
}
