package dev.porthole.mysql;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Plan;
import dev.porthole.database.schema.Table;
import dev.porthole.mysql.guard.BoundSql;
import dev.porthole.mysql.guard.MySqlGuard;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A read's plan, from EXPLAIN's table, which the two servers share. Neither can try an index. */
final class MySqlPlanner {
  private static final long MANY_ROWS = 1_000;

  private final Session session;
  private final MySqlGuard guard;
  private final Statement statement;
  private final Query query;
  private final String database;

  MySqlPlanner(Session session, MySqlGuard guard, Query query, String database) {
    this.database = database;
    this.session = session;
    this.guard = guard;
    this.query = query;
    statement = guard.admit(query).explained();
    if (statement.tokens().isEmpty()
        || !statement.tokens().getFirst().text().matches("(?i)select|with|table|values|\\(")) {
      throw Failure.invalidArgument("sql has no plan. Send a SELECT.");
    }
  }

  Plan explain(String prefix) {
    List<Value> standIns =
        statement.tokens().stream()
            .filter(token -> token.kind() == Token.Kind.PARAMETER)
            .<Value>map(_ -> new Value.Text("1"))
            .toList();
    boolean unbound =
        prefix.startsWith("EXPLAIN")
            && !standIns.isEmpty()
            && query.positional().isEmpty()
            && query.named().isEmpty();
    Rows rows = open(prefix, unbound ? new Query(query.sql(), standIns, Map.of()) : query);
    List<String> names = rows.columns();
    Plan plan = new Plan(List.of(), List.of(), List.of(), List.of());
    List<Plan.Step> steps = new ArrayList<>();
    for (List<Value> row : rows.all()) {
      UnaryOperator<String> field =
          name -> names.contains(name) ? row.get(names.indexOf(name)).asText() : "";
      Optional<Table> table = tableOf(field.apply("table"));
      steps.add(
          new Plan.Step(
              field.apply("select_type").matches("SIMPLE|PRIMARY") ? 0 : 1,
              detail(field),
              table.map(found -> session.count(List.of(found)).getFirst()).orElse(null)));
      if (number(field.apply("rows")) >= MANY_ROWS) {
        plan =
            plan.with(
                slow(table.map(Table::sqlName).orElse(field.apply("table")), field),
                table.flatMap(found -> index(found, field)).stream().toList());
      }
    }
    return new Plan(
        steps,
        plan.slow(),
        plan.indexes(),
        unbound
            ? List.of("Each placeholder was taken for '1'. With params the plan may differ.")
            : List.of());
  }

  /** MySQL gives actual figures only in a tree of text. */
  Plan analyzeAsTree() {
    Plan estimated = explain("EXPLAIN FORMAT=TRADITIONAL ");
    List<Plan.Step> steps =
        open("EXPLAIN ANALYZE FORMAT=TREE ", query)
            .all()
            .getFirst()
            .getFirst()
            .asText()
            .lines()
            .filter(line -> line.contains("->"))
            .map(
                line ->
                    new Plan.Step(
                        line.indexOf("->") / 4,
                        line.substring(line.indexOf("->") + 3)
                            .replaceFirst(
                                "actual time=[\\d.e-]+\\.\\.(\\S+) rows=(\\S+)",
                                "actual $2 in $1 ms,"),
                        null))
            .toList();
    return new Plan(steps, estimated.slow(), estimated.indexes(), List.of());
  }

  private Rows open(String prefix, Query values) {
    return guard.open(
        statement, BoundSql.of(statement, values).add(prefix).add(statement.tokens()), false);
  }

  private static String detail(UnaryOperator<String> field) {
    String access =
        switch (field.apply("type")) {
          case "" -> "";
          case "ALL" -> "Scan " + field.apply("table");
          case "index" -> "Scan " + field.apply("table") + " in the order of " + field.apply("key");
          default ->
              "Search %s by %s (%s)"
                  .formatted(field.apply("table"), field.apply("key"), field.apply("type"));
        };
    String actual =
        field.apply("r_rows").isEmpty()
            ? ""
            : "actual %s of %s"
                .formatted(
                    Math.round(
                        number(field.apply("r_rows")) * number(field.apply("r_filtered")) / 100),
                    Math.round(number(field.apply("r_rows"))));
    return Stream.of(
            access,
            field.apply("rows").isEmpty() ? "" : "reads ~" + field.apply("rows"),
            actual,
            field.apply("Extra"))
        .filter(part -> !part.isEmpty())
        .collect(joining("; "));
  }

  /** A figure may be missing, or have words after it. */
  private static double number(String field) {
    return Double.parseDouble("0" + field.replaceFirst("[^\\d.].*", ""));
  }

  private List<String> slow(String table, UnaryOperator<String> field) {
    List<String> slow = new ArrayList<>();
    boolean stops =
        statement.tokens().stream().anyMatch(token -> token.is("limit"))
            && !field.apply("Extra").matches(".*(filesort|temporary).*");
    if (field.apply("type").matches("ALL|index")) {
      slow.add(
          table
              + (field.apply("Extra").contains("join buffer")
                  ? " is scanned for a join that has no index."
                  : stops
                      ? " is scanned in full, unless the LIMIT is reached first."
                      : " is scanned in full."));
    }
    if (field.apply("Extra").contains("filesort")) {
      slow.add("The rows are sorted; no index gives their order.");
    }
    return slow;
  }

  /** The plan names a table by its alias. */
  private Optional<Table> tableOf(String alias) {
    List<Token> tokens = statement.tokens();
    Optional<Table> named =
        IntStream.range(2, tokens.size())
            .filter(i -> tokens.get(i).name().equals(alias) && !tokens.get(i - 1).is("."))
            .mapToObj(i -> tokens.get(tokens.get(i - 1).is("as") ? i - 2 : i - 1))
            .filter(Token::canBeName)
            .flatMap(token -> session.table(token.name()).stream())
            .findFirst()
            .or(() -> session.table(alias));
    // Another database may have a table of that name.
    return named.filter(
        table ->
            IntStream.range(3, tokens.size())
                .noneMatch(
                    i ->
                        tokens.get(i).name().equals(table.name())
                            && tokens.get(i - 1).is(".")
                            && tokens.get(i - 3).keyword().matches("from|join")
                            && !tokens.get(i - 2).name().equals(database)));
  }

  /**
   * On the columns that a scanned table must equal, unless an OR or an index that is there says
   * otherwise.
   */
  private Optional<Plan.Advice> index(Table table, UnaryOperator<String> field) {
    List<Token> tokens = statement.tokens();
    if (!field.apply("type").matches("ALL|index")
        || !field.apply("possible_keys").isEmpty()
        || tokens.stream().anyMatch(token -> token.is("or"))) {
      return Optional.empty();
    }
    List<String> key = new ArrayList<>();
    for (int i = 2; i < tokens.size() - 1; i++) {
      TokenCursor at = new TokenCursor(tokens, i);
      boolean qualified = at.plus(-1).is(".");
      TokenCursor before = at.plus(qualified ? -3 : -1);
      boolean compared =
          (before.keyword().matches("where|and|on") && (at.plus(1).is("=") || at.plus(1).is("in")))
              || (before.is("=") && field.apply("Extra").contains("join buffer"));
      if (compared && (!qualified || tokens.get(i - 2).name().equals(field.apply("table")))) {
        // A TEXT or BLOB column can be indexed only by its start.
        table
            .column(tokens.get(i).name())
            .filter(column -> !column.type().equals("json"))
            .map(
                column ->
                    Dialect.MYSQL.spell(column.name())
                        + (column.type().matches(".*(text|blob)") ? "(64)" : ""))
            .ifPresent(key::add);
      }
    }
    List<String> columns = key.stream().distinct().limit(3).toList();
    String name = Wording.start((table.name() + columns).replaceAll("\\W+", "_"), 60) + "idx";
    return Optional.of(
            Plan.Advice.untried(
                "CREATE INDEX %s ON %s (%s)"
                    .formatted(name, table.sqlName(), String.join(", ", columns)),
                "it helps if these values are rare"))
        .filter(_ -> !columns.isEmpty());
  }
}
