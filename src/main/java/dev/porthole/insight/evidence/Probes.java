package dev.porthole.insight.evidence;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.shape.Markers;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs the small queries behind one call's notes, until their time is spent. */
public final class Probes {
  /** What probes have shown so far. One serves many calls. */
  public static final class Learnt {
    private final Memory<Optional<List<List<Value>>>> answers = new Memory<>(500);
    private final Memory<String> samples = new Memory<>(50);
  }

  /** How much of the time that is left a probe may take. */
  public enum Effort {
    /** It ends soon if an index narrows the rows, and is not expected to otherwise. */
    BRIEF(0.2),
    /** Something cheaper can stand in for it. */
    USUAL(0.5),
    /** It is the last resort. */
    FULL(0.9);

    private final double share;

    Effort(double share) {
      this.share = share;
    }
  }

  private static final int SAMPLE_ROWS = 5_000;
  private static final int MAX_TEXT_LENGTH = 200;
  private static final int MAX_DOCUMENT_LENGTH = 4_000;
  private static final int MAX_KEPT_SQL_LENGTH = 20_000;

  private final Session session;
  private final Markers markers;
  private final Learnt learnt;
  private final TimeBudget time;
  private boolean starved;

  public Probes(Session session, Markers markers, Learnt learnt, TimeBudget time) {
    this.session = session;
    this.markers = markers;
    this.learnt = learnt;
    this.time = time;
  }

  /** Whether a probe ran out of time that might not on another call. */
  public boolean isStarved() {
    return starved;
  }

  /** The rows of a query that holds markers; empty if it fails or is too slow. */
  public Optional<List<List<Value>>> ask(String text, Effort effort) {
    Query query = markers.query(text, Map.of());
    return answer(query, effort, MAX_TEXT_LENGTH, () -> query);
  }

  /** The same for a few long texts. */
  public Optional<List<List<Value>>> askForDocuments(String text) {
    Query query = markers.query(text, Map.of());
    return answer(query, Effort.USUAL, MAX_DOCUMENT_LENGTH, () -> query);
  }

  /** The same, with samples in the place of these tables. */
  Optional<List<List<Value>>> askOfSamples(String text, Collection<Table> tables) {
    return answer(
        markers.query("Of samples: " + text, Map.of()),
        Effort.FULL,
        MAX_TEXT_LENGTH,
        () -> {
          Map<String, String> samples = new HashMap<>();
          tables.forEach(table -> samples.put(table.name(), sample(table)));
          return markers.query(text, samples);
        });
  }

  private String sample(Table table) {
    String sample =
        learnt
            .samples
            .recall(session, table.name())
            .or(
                () ->
                    time.spend(
                        Effort.USUAL.share,
                        () -> session.sample(table, table.columnNames(), SAMPLE_ROWS)))
            .orElseGet(() -> ends(table));
    if (!time.isSpent()) {
      learnt.samples.keep(session, table.name(), sample);
    }
    return sample;
  }

  /** Where spreading a sample takes a scan, the first and last rows are better than none. */
  private String ends(Table table) {
    String all = "SELECT * FROM " + table.sqlName();
    String limit = " LIMIT " + SAMPLE_ROWS / 2;
    String first = "(" + all + limit + ")";
    String backwards =
        table.primaryKey().stream()
            .map(name -> session.dialect().quote(name) + " DESC")
            .collect(joining(", "));
    if (backwards.isEmpty()) {
      return first;
    }
    String last = "(" + all + " ORDER BY " + backwards + limit + ")";
    return "(SELECT * FROM " + first + " AS a UNION SELECT * FROM " + last + " AS z)";
  }

  private Optional<List<List<Value>>> answer(
      Query question, Effort effort, int maxChars, Supplier<Query> probe) {
    var known = learnt.answers.recall(session, question);
    if (known.isPresent() || time.isSpent()) {
      starved |= known.isEmpty();
      return known.flatMap(Function.identity());
    }
    Optional<List<List<Value>>> rows = Optional.empty();
    boolean settled;
    try {
      Query query = probe.get();
      rows = time.spend(effort.share, () -> session.query(query).all(maxChars));
      settled = rows.isPresent() || effort == Effort.BRIEF;
    } catch (Failure e) {
      // A piece of a query need not be valid on its own, nor for every row.
      settled = e.kind() == Failure.Kind.SQL_ERROR || e.kind() == Failure.Kind.BLOCKED;
    }
    starved |= !settled;
    if (settled && question.sql().length() <= MAX_KEPT_SQL_LENGTH) {
      learnt.answers.keep(session, question, rows);
    }
    return rows;
  }
}
