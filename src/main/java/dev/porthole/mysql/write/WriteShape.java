package dev.porthole.mysql.write;

import dev.porthole.database.Failure;
import dev.porthole.database.Rows;
import dev.porthole.database.schema.Table;
import dev.porthole.mysql.connection.MySqlConnection;
import dev.porthole.mysql.guard.BoundSql;
import dev.porthole.sql.Names;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The parts of a write, as its tokens give them. */
record WriteShape(Statement statement, BoundSql bound) {
  private static final Set<String> MODIFIERS =
      Set.of("low_priority", "high_priority", "delayed", "ignore", "into", "from");

  BoundSql whole() {
    return bound.start("").add(statement.tokens());
  }

  boolean inserts() {
    return statement.verb().matches("insert|replace");
  }

  boolean deletes() {
    return statement.verb().matches("delete|replace");
  }

  /** The tokens that name the tables which it may change, with any that they are joined to. */
  List<Token> targets() {
    // QUICK is no reserved word, so it can name a table.
    TokenCursor start =
        verb()
            .plus(1)
            .find(
                at ->
                    !MODIFIERS.contains(at.keyword())
                        && !(at.is("quick") && verb().is("delete") && !at.plus(-1).is("from")));
    return between(
        start,
        start.find(
            at ->
                at.index() > start.index()
                    && !at.plus(-1).is(".")
                    && (inserts() ? !at.is(".") : at.is("set") || startsCondition(at))));
  }

  /** The name of its table, if it has just one, in the URL's database, and no WITH. */
  Optional<String> onlyTable(String database) {
    List<Token> all = targets();
    boolean qualified =
        all.size() > 2 && all.get(1).is(".") && all.getFirst().name().equals(database);
    List<Token> targets = all.subList(qualified ? 2 : 0, all.size());
    boolean one =
        targets.size() == 1
            || (targets.size() <= 3
                && targets.stream().allMatch(Token::canBeName)
                && !targets.get(1).is("from"));
    return one && verb().index() == 0 && !targets.isEmpty()
        ? Optional.of(targets.getFirst().name())
        : Optional.empty();
  }

  /** A SELECT of the rows that an UPDATE or a DELETE chooses, for more to be added. */
  BoundSql chosen(String outputs) {
    return chosen(outputs, List.of());
  }

  /** The same, with an expression of the statement after the outputs. */
  BoundSql chosen(String outputs, List<Token> expression) {
    TokenCursor using = verb().find(at -> at.is("using") && !at.plus(1).is("("));
    TokenCursor from = using.exists() ? using : verb().find(at -> at.is("from"));
    TokenCursor condition = verb().find(WriteShape::startsCondition);
    return bound
        .start("")
        .add(between(new TokenCursor(statement.tokens(), 0), verb()))
        .add(" SELECT " + outputs)
        .add(expression)
        .add(" FROM ")
        .add(statement.verb().equals("delete") ? between(from.plus(1), condition) : targets())
        .add(" ")
        .add(between(condition, condition.find(at -> at.is("returning"))));
  }

  /** Whether an UPDATE, or an INSERT's ON DUPLICATE KEY UPDATE, may set any of these columns. */
  boolean assigns(List<String> columns) {
    return !assigned(columns).isEmpty();
  }

  private List<List<Token>> assigned(List<String> columns) {
    return verb()
        .find(at -> at.is("set") || at.is("duplicate"))
        .siblings()
        .takeWhile(at -> !startsCondition(at))
        .filter(
            at ->
                columns.stream()
                    .anyMatch(statement.tokens().get(at.index()).name()::equalsIgnoreCase))
        .map(at -> at.plus(at.plus(1).is(":") ? 2 : 1))
        .filter(at -> at.is("="))
        .map(
            at ->
                between(
                    at.plus(1),
                    at.find(end -> end.is(",") || end.is("on") || startsCondition(end))))
        .toList();
  }

  /** Which of an INSERT's values is a column's, or -1. */
  int position(Table table, String column) {
    return inserts()
        ? columns().orElse(table.columnNames()).stream()
            .map(Names::fold)
            .toList()
            .indexOf(Names.fold(column))
        : -1;
  }

  /** The expressions that VALUES and SET give a column. */
  List<List<Token>> valuesOf(Table table, String column) {
    int at = position(table, column);
    return Stream.concat(
            tuples().stream()
                .filter(tuple -> at >= 0 && at < tuple.size())
                .map(tuple -> tuple.get(at)),
            assigned(List.of(column)).stream())
        .toList();
  }

  /** The server counts a row twice if ON DUPLICATE KEY UPDATE changes it. */
  long rowsWritten(long reported) {
    return verb().find(at -> at.is("on") && at.plus(1).is("duplicate")).exists()
            && source().isEmpty()
        ? Math.min(reported, Math.max(1, tuples().size()))
        : reported;
  }

  /** The columns that an INSERT lists, if it does. */
  Optional<List<String>> columns() {
    TokenCursor list =
        new TokenCursor(statement.tokens(), statement.tokens().indexOf(targets().getLast()) + 1);
    return Optional.of(list)
        .filter(at -> at.is("(") && !at.plus(1).keyword().matches("select|with"))
        .map(
            at ->
                at.plus(1).items(_ -> false).stream().map(item -> item.getLast().name()).toList());
  }

  /** Each row of an INSERT's VALUES, as its expressions. */
  List<List<List<Token>>> tuples() {
    return verb()
        .plus(2)
        .find(at -> at.keyword().matches("values?|select|set"))
        .siblings()
        .takeWhile(at -> at.is("(") || at.is(",") || at.keyword().matches("values?|row"))
        .filter(at -> at.is("("))
        .map(at -> at.plus(1).items(_ -> false))
        .toList();
  }

  /** How many rows it would change or destroy, without running it. */
  long rowsAtStake(MySqlConnection connection) {

    if (statement.kind() == Statement.Kind.SCHEMA_CHANGE) {
      return destroyed().stream().mapToLong(name -> rowsOf(connection, name)).sum();
    }

    if (inserts() && source().isEmpty()) {
      return Math.max(1, tuples().size());
    }
    try (Rows rows = connection.open(source().orElseGet(() -> chosen("1")).query())) {
      long found = 0;
      while (rows.next()) {
        found++;
      }
      return found;
    }
  }

  /** The query of an INSERT, if it has one. */
  Optional<BoundSql> source() {
    TokenCursor select =
        verb()
            .find(
                at ->
                    at.keyword().matches("select|with|table")
                        || (at.is("(") && at.plus(1).keyword().matches("select|with")));
    TokenCursor end =
        select.find(at -> at.is("returning") || (at.is("on") && at.plus(1).is("duplicate")));
    return inserts() && select.exists()
        ? Optional.of(bound.start("").add(between(select, end)))
        : Optional.empty();
  }

  /** A table that is not there has no rows to lose. */
  private long rowsOf(MySqlConnection connection, List<Token> name) {
    try {
      BoundSql count = bound.start("SELECT count(*) FROM ").add(name);
      TokenCursor partition =
          verb().find(at -> at.is("partition") && at.plus(-1).keyword().matches("drop|truncate"));
      if (partition.exists() && !partition.plus(1).keyword().matches("all|if")) {
        count
            .add(" PARTITION (")
            .add(between(partition.plus(1), partition.find(_ -> false)))
            .add(")");
      }
      return connection.open(count.query()).all().getFirst().getFirst().asLong();
    } catch (Failure e) {
      if (e.reason().contains("doesn't exist")) {
        return 0;
      }
      throw e;
    }
  }

  /** The tables that a schema change drops, replaces, or takes a column or its type from. */
  private List<List<Token>> destroyed() {
    TokenCursor kind = verb().find(at -> at.keyword().matches("table|index|view|sequence"));
    TokenCursor name = kind.plus(kind.plus(1).is("if") ? (kind.plus(2).is("not") ? 4 : 3) : 1);
    boolean loses =
        statement.verb().equals("create")
            ? verb().plus(2).is("replace")
            : verb()
                .siblings()
                .anyMatch(
                    at ->
                        at.keyword().matches("drop|modify|change|convert|truncate|exchange|engine")
                            && !at.plus(1)
                                .keyword()
                                .matches("index|key|primary|foreign|check|constraint|default"));
    // In MariaDB, a sequence can replace a table.
    if (!(kind.is("table") || (kind.is("sequence") && verb().is("create")))
        || !(loses || statement.verb().equals("drop"))) {
      return List.of();
    }
    return name.items(_ -> false).stream()
        .limit(statement.verb().equals("drop") ? Long.MAX_VALUE : 1)
        .map(item -> item.subList(0, item.size() > 2 && item.get(1).is(".") ? 3 : 1))
        .toList();
  }

  /** An index hint can be FOR ORDER BY. */
  private static boolean startsCondition(TokenCursor at) {
    return at.keyword().matches("where|order|limit|returning")
        && !at.plus(-1).is(".")
        && !at.plus(-1).is("for");
  }

  private TokenCursor verb() {
    return new TokenCursor(statement.tokens(), 0).find(at -> at.is(statement.verb()));
  }

  private List<Token> between(TokenCursor from, TokenCursor to) {
    return statement.tokens().subList(Math.min(from.index(), to.index()), to.index());
  }
}
