package dev.porthole.insight.search;

import dev.porthole.database.Database;
import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Looks for a text in the values of many tables: on two connections, and small tables first. */
public final class ValueSearch {
  private static final int CORES = 2;
  private static final Duration MAX_MARGIN_LENGTH = Duration.ofSeconds(1);

  /** As deep a stack as a call's own thread has: SQLite recurses on nested views. */
  private static final ThreadFactory THREADS =
      Thread.ofPlatform().name("porthole-search").daemon().stackSize(128L << 20).factory();

  private final Database database;
  private final Needle needle;
  private final SearchFilter filter;
  private final int maxChars;
  private final Deadline deadline;
  private final Deadline time;
  private final Queue<ColumnScan> waiting = new ConcurrentLinkedQueue<>();

  /**
   * Prepares one search, which will stop early enough to report before the deadline.
   *
   * @param maxChars how many characters of a value are kept
   */
  public ValueSearch(Database database, Needle needle, int maxChars, Deadline deadline) {
    this.database = database;
    this.needle = needle;
    this.filter = new SearchFilter(database.dialect(), needle);
    this.maxChars = maxChars;
    this.deadline = deadline;
    Duration left = deadline.remaining();
    time = new Deadline(left.minus(Collections.min(List.of(left.dividedBy(5), MAX_MARGIN_LENGTH))));
  }

  /** Searches every column of these tables that is not masked. */
  public Findings run(List<Table> tables, List<RowCount> counts) {
    List<ColumnScan> scans =
        IntStream.range(0, tables.size())
            .boxed()
            .sorted(Comparator.comparingLong(at -> size(counts.get(at))))
            .flatMap(at -> scans(tables.get(at), size(counts.get(at))).stream())
            .toList();
    waiting.addAll(scans);
    return findings(tables, scans, scans.size() < CORES ? work() : workInPair());
  }

  private List<ColumnScan.ScanResult> workInPair() {
    CompletableFuture<List<ColumnScan.ScanResult>> second =
        CompletableFuture.supplyAsync(this::work, task -> THREADS.newThread(task).start());
    try {
      return Stream.concat(work().stream(), second.join().stream()).toList();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof Failure failure ? failure : e;
    } finally {
      // No connection may outlive the call, even one that has failed.
      waiting.clear();
      second.exceptionally(_ -> List.of()).join();
    }
  }

  private static long size(RowCount count) {
    return switch (count.accuracy()) {
      case EXACT, ESTIMATE, UNREADABLE -> count.rows();
      case AT_LEAST, SLOW -> Long.MAX_VALUE;
    };
  }

  private List<ColumnScan> scans(Table table, long rows) {
    List<Column> columns =
        table.columns().stream()
            .filter(column -> !column.masked() && filter.suits(column))
            .toList();
    return ColumnScan.of(table, columns, rows, CORES);
  }

  private List<ColumnScan.ScanResult> work() {
    // A read may start again, and must then redo the scans that it had taken.
    List<ColumnScan> taken = new ArrayList<>();
    try {
      return database.read(deadline, session -> work(session, taken));
    } catch (Failure failure) {
      if (failure.kind() == Failure.Kind.TIMED_OUT) {
        // The names are still worth an answer, and these scans count as not reached.
        return List.of();
      }
      throw failure;
    }
  }

  private List<ColumnScan.ScanResult> work(Session session, List<ColumnScan> taken) {
    List<ColumnScan.ScanResult> results = new ArrayList<>();
    while (!time.isOver() && (results.size() < taken.size() || takeInto(taken))) {
      ColumnScan scan = taken.get(results.size());
      Query query = filter.query(scan.table(), scan.columns());
      results.add(scan.run(session, query, () -> new MatchCounts(needle, maxChars), time));
    }
    return results;
  }

  private boolean takeInto(List<ColumnScan> taken) {
    ColumnScan scan = waiting.poll();
    return scan != null && taken.add(scan);
  }

  private static Findings findings(
      List<Table> tables, List<ColumnScan> scans, List<ColumnScan.ScanResult> results) {
    Map<String, Integer> unfinished = new TreeMap<>();
    scans.forEach(scan -> unfinished.merge(scan.table().name(), 1, Integer::sum));
    Map<String, String> unreadable = new TreeMap<>();
    for (ColumnScan.ScanResult result : results) {
      String table = result.scan().table().name();
      if (result.complete()) {
        unfinished.merge(table, -1, Integer::sum);
      } else if (!result.problem().isEmpty()) {
        unreadable.put(table, result.problem());
      }
    }
    tables.stream()
        .filter(table -> !table.problem().isEmpty())
        .forEach(table -> unreadable.put(table.name(), table.problem()));
    unfinished
        .entrySet()
        .removeIf(left -> left.getValue() == 0 || unreadable.containsKey(left.getKey()));
    List<Findings.Place> places =
        results.stream()
            .flatMap(result -> result.places().stream())
            .sorted(
                Comparator.comparing(
                        (Findings.Place place) -> !place.spellings().getFirst().whole())
                    .thenComparing(Findings.Place::table)
                    .thenComparing(Findings.Place::column))
            .toList();
    List<String> notes =
        results.stream().flatMap(result -> result.notes().stream()).distinct().sorted().toList();
    return new Findings(places, List.copyOf(unfinished.keySet()), unreadable, notes);
  }
}
