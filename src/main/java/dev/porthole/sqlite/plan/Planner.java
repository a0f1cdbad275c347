package dev.porthole.sqlite.plan;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Plan;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.guard.ReadGuard;
import dev.porthole.sqlite.guard.WriteCompiler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Explains one query or write without running it. Structure and statistics come from the guard and
 * the catalog, and whatever depends on the rows comes from the session.
 */
public final class Planner {
  private static final String EXPLAIN = "EXPLAIN QUERY PLAN ";
  private static final int VERY_FEW_VALUES = 5;
  private static final int MAX_SLOW = 10;

  private final ReadGuard guard;
  private final GuardedConnection connection;
  private final Catalog catalog;
  private final Session session;

  public Planner(ReadGuard guard, Catalog catalog, Session session) {
    this.guard = guard;
    this.connection = guard.connection();
    this.catalog = catalog;
    this.session = session;
  }

  public Plan explain(Query query) {
    Statement statement = withoutExplain(query.plannable(Dialect.SQLITE));
    boolean writes = statement.kind() == Statement.Kind.ROW_CHANGE;
    Supplier<List<Table>> tables = () -> catalog.tables(connection);
    WriteCompiler compiler = new WriteCompiler(guard, tables);
    // Compiled as it was sent, so that a mistake's position is true.
    QueryTables scope =
        new QueryTables(
            connection,
            catalog,
            statement,
            writes ? compiler.accesses(query) : guard.accesses(query, tables));
    Query explain = withValues(query.withSql(EXPLAIN + statement.text()), compiler);
    List<String> notes = new ArrayList<>();
    List<QueryPlanLine> plan =
        QueryPlanLine.tree(
            writes ? compiler.plan(explain) : rows(guard.query(explain, tables), notes));
    TableStatistics sizes = new TableStatistics(connection, catalog, session, scope);
    scope.tables().stream()
        .filter(sizes::isDamaged)
        .map(
            table ->
                table.sqlName()
                    + " cannot be counted and may be damaged; it was taken to be large.")
        .forEach(notes::add);
    List<Plan.Step> steps = new ArrayList<>();
    addSteps(plan, 0, scope, sizes, steps);
    List<String> slow =
        new CostEstimate(plan, scope, sizes, 0).slow().stream().limit(MAX_SLOW).toList();
    List<Plan.Advice> advice = List.of();
    try (IndexSandbox sandbox = new IndexSandbox(connection, catalog, explain)) {
      sandbox.copy(catalog, scope, sizes);
      Deadline time = new Deadline(connection.deadline().remaining().dividedBy(10));
      advice = advice(sandbox, new SqliteIndexAdvisor(sandbox, scope, sizes, time).search(), sizes);
      if (time.isOver()) {
        notes.add("The search for indexes ran out of time; explain a part of the query for more.");
      } else if (!advice.isEmpty() && slow.isEmpty()) {
        notes.add("Nothing here looks slow today; an index matters only as the tables grow.");
      } else if (advice.isEmpty() && !slow.isEmpty()) {
        notes.add(
            "No index that was tried helps much."
                + (searchesInsideText(scope)
                    ? " None can find a LIKE pattern that starts with %; an FTS5 table can."
                    : ""));
      }
    } catch (SqliteException e) {
      if (e.code() != SqliteException.ERROR) {
        throw e;
      }
      notes.add(
          "No index could be tried: a table needs its application's own functions or modules.");
    }
    return new Plan(steps, slow, advice, notes);
  }

  private static List<List<Value>> rows(Rows rows, List<String> notes) {
    notes.addAll(rows.notes());
    return rows.all();
  }

  private static Statement withoutExplain(Statement statement) {
    if (statement.verb().equals("pragma")) {
      throw Failure.invalidArgument("sql is a PRAGMA, which has no plan. Send a SELECT.");
    }
    List<Token> tokens = statement.tokens();
    int start = !statement.isExplain() ? 0 : tokens.get(1).is("query") ? 3 : 1;
    return new Statement(
        Dialect.SQLITE,
        statement.source(),
        tokens.subList(Math.min(start, tokens.size() - 1), tokens.size()));
  }

  /** A plan seldom depends on the values, so they may be left out. */
  private Query withValues(Query query, WriteCompiler compiler) {
    if (!query.positional().isEmpty() || !query.named().isEmpty()) {
      return query;
    }
    return new Query(
        query.sql(), Collections.nCopies(compiler.placeholders(query), Value.Null.NULL), Map.of());
  }

  private static void addSteps(
      List<QueryPlanLine> lines,
      int depth,
      QueryTables scope,
      TableStatistics sizes,
      List<Plan.Step> steps) {
    for (QueryPlanLine line : lines) {
      steps.add(
          new Plan.Step(
              depth, line.detail(), scope.tableOf(line).flatMap(sizes::count).orElse(null)));
      addSteps(line.children(), depth + 1, scope, sizes, steps);
    }
  }

  /** The indexes are made afresh, in the order and under the names in which they are offered. */
  private static List<Plan.Advice> advice(
      IndexSandbox sandbox, List<IndexCandidate> candidates, TableStatistics sizes) {
    long sortsBefore =
        QueryPlanLine.flatten(sandbox.plan(List.of())).filter(QueryPlanLine::sorts).count();
    List<QueryPlanLine> plan = sandbox.plan(candidates);
    boolean sparesSort =
        QueryPlanLine.flatten(plan).filter(QueryPlanLine::sorts).count() < sortsBefore;
    List<Plan.Advice> advice = new ArrayList<>();
    for (IndexCandidate candidate : candidates) {
      for (QueryPlanLine use : sandbox.uses(candidate, plan).stream().limit(1).toList()) {
        advice.add(
            new Plan.Advice(
                candidate.statement(sandbox.nameOf(candidate)),
                use.detail()
                    + (sparesSort && advice.isEmpty() ? ", and no sort is needed" : "")
                    + "."
                    + caveat(candidate, use, sizes)));
      }
    }
    return advice;
  }

  /** The planner takes a new index to be selective, so that is checked against the rows. */
  private static String caveat(IndexCandidate candidate, QueryPlanLine use, TableStatistics sizes) {
    return sizes
        .fewValues(candidate.table(), use.equalities())
        .filter(
            count ->
                count <= VERY_FEW_VALUES && candidate.terms().size() == use.equalities().size())
        .map(
            count ->
                " A sample holds only "
                    + count
                    + " different value(s), so it helps most with a rare one.")
        .orElse("");
  }

  private static boolean searchesInsideText(QueryTables scope) {
    return scope.texts().stream()
        .anyMatch(
            tokens ->
                IntStream.range(1, tokens.size())
                    .anyMatch(
                        i ->
                            tokens.get(i - 1).is("like") && tokens.get(i).text().startsWith("'%")));
  }
}
