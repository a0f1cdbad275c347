package dev.porthole.insight.profile;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Fragment;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Looks a column's values up in another table, for as long as a profile has time for its joins. */
final class OrphanCheck {

  /** Counts the rows of a referring column that are not NULL, and those with no parent. */
  record OrphanCount(long rows, long orphans, List<Value> examples) {
    boolean matches(double share) {
      return (double) (rows - orphans) >= share * (double) rows;
    }
  }

  private final Session session;
  private final Deadline time;
  private boolean unfinished;
  private String problem = "";

  OrphanCheck(Session session, Deadline time) {
    this.session = session;
    this.time = time;
  }

  boolean isUnfinished() {
    return unfinished;
  }

  /** A line for each reason that some checks were not made. */
  String omissions() {
    return (unfinished ? "\nSome joins were too slow to check." : "")
        + (problem.isEmpty() ? "" : "\nSome joins could not be checked: " + Words.visible(problem));
  }

  Optional<OrphanCount> of(String rows, Column column, CandidateKey key) {
    return of(rows, List.of(column.name()), key.table(), List.of(key.column().name()));
  }

  /** Checks columns of the rows that some SQL gives against a parent's. */
  Optional<OrphanCount> of(String rows, List<String> columns, Table parent, List<String> targets) {
    List<String> own = columns.stream().map(name -> "s." + dialect().quote(name)).toList();
    List<String> theirs = targets.stream().map(name -> "p." + dialect().quote(name)).toList();
    String on =
        IntStream.range(0, own.size())
            .mapToObj(i -> theirs.get(i) + " = " + own.get(i))
            .collect(joining(" AND "));
    // A join, since an engine can then make its own index for a key that has none.
    return select(
            """
            SELECT v, orphans, %8$s, %9$s
            FROM (SELECT %1$s AS v, s.porthole_rows AS n, CASE WHEN %2$s IS NULL THEN s.porthole_rows ELSE 0 END AS orphans
              FROM (SELECT %3$s, count(*) AS porthole_rows FROM %4$s AS s WHERE %5$s IS NOT NULL GROUP BY %3$s) AS s
              LEFT JOIN %6$s AS p ON %7$s) AS t
            ORDER BY 2 DESC, 1 LIMIT 3
            """
                .formatted(
                    own.getFirst(),
                    theirs.getFirst(),
                    String.join(", ", own),
                    rows,
                    String.join(" IS NOT NULL AND ", own),
                    parent.sqlName(),
                    on,
                    dialect().sql(Fragment.CAST_INTEGER, "sum(n) OVER ()"),
                    dialect().sql(Fragment.CAST_INTEGER, "sum(orphans) OVER ()")))
        .filter(found -> !found.isEmpty())
        .map(
            found ->
                new OrphanCount(
                    found.getFirst().get(2).asLong(),
                    found.getFirst().get(3).asLong(),
                    found.stream()
                        .filter(row -> row.get(1).asLong() > 0)
                        .map(List::getFirst)
                        .toList()));
  }

  Dialect dialect() {
    return session.dialect();
  }

  Optional<List<List<Value>>> select(String sql, Value... values) {
    return attempt(() -> session.query(new Query(sql, values)).all());
  }

  /** Empty for work that is too slow, and for a guess that the engine rejects for its types. */
  <T> Optional<T> attempt(Supplier<T> work) {
    try {
      Optional<T> result =
          time.isOver() ? Optional.empty() : session.within(time.remaining().dividedBy(3), work);
      unfinished |= result.isEmpty();
      return result;
    } catch (Failure e) {
      if (e.kind() == Failure.Kind.UNAVAILABLE) {
        problem = e.reason();
      }
      return Optional.empty();
    }
  }
}
