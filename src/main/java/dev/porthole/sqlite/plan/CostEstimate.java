package dev.porthole.sqlite.plan;

import dev.porthole.database.schema.Table;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A rough count of the rows that a plan touches, and where most of them go. SQLite does not give
 * its own figure. This one only ranks plans and is never shown.
 */
final class CostEstimate {
  /** Touching fewer rows than this takes no time worth a remark. */
  static final int MANY_ROWS = 1000;

  /** SQLite's own guesses, in the absence of statistics. */
  private static final double ROWS_PER_VALUE = 10;

  private static final double SHARE_PER_BOUND = 0.25;

  /** Against reading a row. */
  private static final double SORTING = 3;

  private static final double INDEXING = 5;

  /** The rows that reach a step, and whether they come from reading a whole table. */
  private record RowFlow(double rows, boolean isWhole) {}

  private final QueryTables scope;
  private final TableStatistics sizes;
  private final long leastRows;
  private final boolean stopsEarly;
  private final Set<String> slow = new LinkedHashSet<>();
  private double total;

  /** Takes every table to hold at least so many rows. */
  CostEstimate(List<QueryPlanLine> plan, QueryTables scope, TableStatistics sizes, long leastRows) {
    this.scope = scope;
    this.sizes = sizes;
    this.leastRows = leastRows;
    stopsEarly =
        scope.has("limit")
            && !scope.has("group")
            && plan.stream().noneMatch(line -> line.detail().endsWith("FOR ORDER BY"));
    walk(plan, new RowFlow(1, false));
  }

  double total() {
    return total;
  }

  List<String> slow() {
    return List.copyOf(slow);
  }

  /** Lines of one level are loops, each inside the one before. */
  private RowFlow walk(List<QueryPlanLine> lines, RowFlow entering) {
    RowFlow flow = entering;
    for (QueryPlanLine line : lines) {
      if (line.source().isPresent()) {
        flow = read(line, flow);
      } else if (line.sorts()) {
        sort(line, flow);
      } else if (line.detail().equals("MULTI-INDEX OR")) {
        RowFlow outer = flow;
        flow =
            new RowFlow(
                line.children().stream()
                    .mapToDouble(branch -> walk(branch.children(), outer).rows())
                    .sum(),
                false);
      } else {
        walk(
            line.children(), line.detail().startsWith("CORRELATED") ? flow : new RowFlow(1, false));
      }
    }
    return flow;
  }

  private RowFlow read(QueryPlanLine line, RowFlow outer) {
    Optional<Table> table = scope.tableOf(line);
    String name = table.map(Table::sqlName).or(line::source).orElse("");
    double size =
        Math.max(1, table.map(found -> Math.max(leastRows, sizes.rows(found))).orElse(1L));
    if (line.method().startsWith("VIRTUAL") && !line.method().endsWith("INDEX 0:")) {
      total += outer.rows();
      return outer;
    }
    if (line.method().contains("AUTOMATIC")) {
      total += INDEXING * size;
      remark(size, "A temporary index on " + name + " is built on every run.");
    }
    if (line.constraints().isEmpty()) {
      return line.detail().startsWith("SEARCH")
          ? extreme(line, name, size, outer)
          : scan(line, name, size, outer);
    }
    double matches = matches(line, size, outer);
    total += outer.rows() * matches;
    if (line.constraints().size() == line.equalities().size()
        && !outer.isWhole()
        && !line.index().isEmpty()) {
      remark(
          matches,
          "The index %s narrows %s little: each value has about %s rows."
              .formatted(line.index(), name, (long) matches));
    }
    return new RowFlow(outer.rows() * matches, outer.isWhole());
  }

  /** A lone min() or max() is called a SEARCH whether it reads one row or all of them. */
  private RowFlow extreme(QueryPlanLine line, String name, double size, RowFlow outer) {
    boolean ordered =
        !line.method().isEmpty()
            || scope
                .tableOf(line)
                .filter(table -> table.primaryKey().containsAll(scope.columnsRead(table)))
                .isPresent();
    if (ordered) {
      // It reads on until a row passes the WHERE.
      total +=
          outer.rows()
              * (scope.has("where") && !line.method().isEmpty() ? size * SHARE_PER_BOUND : 1);
    } else {
      scan(line, name, size, outer);
    }
    return outer;
  }

  private RowFlow scan(QueryPlanLine line, String name, double size, RowFlow outer) {
    boolean jumps = line.method().startsWith("USING INDEX") && !stopsEarly;
    total += outer.rows() * size * (jumps ? 2 : 1);
    if ((outer.isWhole() || outer.rows() > ROWS_PER_VALUE) && size > ROWS_PER_VALUE) {
      remark(
          outer.rows() * size,
          "All of " + name + " is read again for each row of the loop around it.");
    } else if (!stopsEarly) {
      remark(size, "Every row of " + name + " is read.");
    } else if (scope.has("where")) {
      remark(size, "Every row of " + name + " is read, unless LIMIT is reached first.");
    }
    return new RowFlow(outer.rows() * size, size > 1 || outer.isWhole());
  }

  /** The rows that one look-up finds. */
  private double matches(QueryPlanLine line, double size, RowFlow outer) {
    int equalities = line.equalities().size();
    double narrowing = Math.pow(SHARE_PER_BOUND, line.constraints().size() - equalities);
    if (equalities == 0) {
      return size * narrowing;
    }
    if (line.equalities().contains("rowid")) {
      return 1;
    }
    // Looking up every row of one table finds about every row of the other.
    double perValue =
        outer.isWhole() ? Math.max(1, size / outer.rows()) : Math.min(size, ROWS_PER_VALUE);
    return narrowing
        * scope
            .tableOf(line)
            .filter(_ -> !outer.isWhole())
            .flatMap(table -> sizes.rowsPerValue(table, line))
            .map(Long::doubleValue)
            .orElse(perValue / Math.pow(2, equalities - 1));
  }

  private void sort(QueryPlanLine line, RowFlow flow) {
    String purpose = line.detail().substring(line.detail().indexOf(" FOR ") + " FOR ".length());
    if (purpose.endsWith("ORDER BY") && scope.has("group")) {
      total += flow.rows() / ROWS_PER_VALUE;
    } else if (purpose.endsWith(" OF ORDER BY")) {
      total += flow.rows();
    } else {
      total += SORTING * flow.rows();
      remark(
          flow.rows(),
          "The matching rows are sorted for " + purpose + "; no index gives that order.");
    }
  }

  private void remark(double rows, String sentence) {
    if (rows >= MANY_ROWS) {
      slow.add(sentence);
    }
  }
}
