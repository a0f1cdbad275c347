package dev.porthole.mysql.write;

import static java.util.stream.Collectors.toSet;

import dev.porthole.database.Failure;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Table;
import dev.porthole.mysql.connection.MySqlConnection;
import dev.porthole.mysql.guard.AccountCheck;
import dev.porthole.mysql.guard.StoredDefinitions;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The tables that a write could change, itself or through views, triggers and routines, judged by
 * their names.
 */
final class WriteReach {
  private static final String NOT_TRANSACTIONAL =
      """
      SELECT t.table_name, t.engine FROM information_schema.tables t JOIN information_schema.engines e ON e.engine = t.engine
      WHERE coalesce(e.transactions, 'NO') <> 'YES' AND table_type <> 'SEQUENCE' AND table_schema IN (%1$s)\
      """;

  private static final String TABLES =
      "SELECT table_schema, table_type FROM information_schema.tables WHERE table_schema IN (%1$s)"
          + " AND table_name IN (%2$s)";

  private static final Set<String> SYSTEM = Set.of("mysql", "sys", "performance_schema");

  private final WriteShape shape;
  private final Set<List<String>> names;
  private final List<StoredDefinitions.StoredDefinition> stored;
  private final String database;
  private final boolean throughView;
  private final boolean blind;
  private final Optional<String> irreversible;

  /** Throws if it reaches what no write may. */
  WriteReach(MySqlConnection connection, WriteShape shape) {
    this.shape = shape;
    database = connection.url().database();
    StoredDefinitions definitions = new StoredDefinitions(connection);
    boolean ddl = shape.statement().kind() == Statement.Kind.SCHEMA_CHANGE;
    boolean reads = shape.statement().kind() == Statement.Kind.READ;
    List<Token> targets = reads ? List.of() : ddl ? shape.statement().tokens() : shape.targets();
    stored = definitions.checkStep(shape.statement().tokens(), reads);
    names = StoredDefinitions.names(targets, database);
    List<List<Value>> tables = definitions.lookUp(TABLES, names);
    throughView = tables.stream().anyMatch(row -> row.get(1).asText().equals("VIEW"));
    stored.forEach(each -> names.addAll(StoredDefinitions.names(each.body(), each.database())));
    if (!reads
        && names.stream()
            .anyMatch(name -> SYSTEM.contains(name.getFirst().toLowerCase(Locale.ROOT)))) {
      throw Failure.blocked(
          "a write cannot use the server's own schemas: mysql, sys and performance_schema.");
    }
    blind =
        stored.stream().anyMatch(each -> each.body().isEmpty())
            || !(connection.isMariaDb()
                || tables.stream()
                    .map(row -> row.getFirst().asText())
                    .distinct()
                    .allMatch(new AccountCheck(connection)::seesTriggers));
    if (ddl) {
      irreversible = Optional.of("A schema change commits by itself");
    } else if (tables.stream().anyMatch(row -> row.get(1).asText().equals("SEQUENCE"))
        || shape.statement().tokens().stream().anyMatch(token -> token.is("setval"))) {
      irreversible = Optional.of("A sequence never rolls back");
    } else {
      irreversible =
          neverRollsBack(definitions, reads ? Set.of() : names, " AND table_name IN (%2$s)")
              .or(
                  () ->
                      neverRollsBack(definitions, blind ? databases() : Set.of(), "")
                          .map(
                              why ->
                                  "The account cannot read the triggers (GRANT TRIGGER), routines"
                                      + " or views that this may use, and "
                                      + why));
    }
  }

  /** What cannot be read could write to any table in these. */
  private Set<List<String>> databases() {
    return Stream.concat(
            names.stream(), stored.stream().map(each -> List.of(each.database(), each.name())))
        .collect(toSet());
  }

  private static Optional<String> neverRollsBack(
      StoredDefinitions definitions, Set<List<String>> names, String condition) {
    return definitions.lookUp(NOT_TRANSACTIONAL + condition, names).stream()
        .findFirst()
        .map(
            row ->
                row.get(0).asText() + " uses " + row.get(1).asText() + ", which never rolls back");
  }

  WriteShape shape() {
    return shape;
  }

  /** Why a rollback would not take it back. */
  Optional<String> irreversible() {
    return irreversible;
  }

  /** Whether it may use a definition that the account cannot read. */
  boolean isBlind() {
    return blind;
  }

  /** The one table of the URL's database that it writes to, if it is so simple. */
  Optional<Table> onlyTable(Session session) {
    return shape
        .onlyTable(database)
        .flatMap(session::table)
        .filter(found -> found.kind() == Table.Kind.TABLE);
  }

  /** Whether the statement itself may delete rows of a table. */
  boolean deletesFrom(String table) {
    return shape.deletes() && writesTo(table);
  }

  /** A view can give a column another name. */
  boolean assigns(String table, List<String> columns) {
    return writesTo(table)
        && (shape.assigns(columns) || (throughView && shape.statement().verb().equals("update")));
  }

  private boolean writesTo(String table) {
    List<List<Token>> views =
        stored.stream()
            .filter(each -> throughView && each.kind().equals("view"))
            .map(StoredDefinitions.StoredDefinition::body)
            .toList();
    return mentions(shape.targets(), table)
        || views.stream().anyMatch(body -> body.isEmpty() || mentions(body, table));
  }

  /** Whether a trigger or a routine may. */
  boolean deletesIndirectly(String table) {
    return stored.stream()
        .map(StoredDefinitions.StoredDefinition::body)
        .anyMatch(
            body ->
                mentions(body, table)
                    && TokenCursor.each(body)
                        .anyMatch(
                            at -> at.keyword().matches("delete|replace") && !at.plus(1).is("(")));
  }

  /** By an UPDATE, or by a trigger's SET NEW. */
  boolean assignsIndirectly(String table, List<String> columns) {
    boolean updates =
        writesTo(table)
            && !shape.deletes()
            && (!shape.inserts() || mentions(shape.statement().tokens(), "duplicate"));
    return stored.stream()
        .filter(each -> !each.kind().equals("view"))
        .map(StoredDefinitions.StoredDefinition::body)
        .filter(body -> updates || mentions(body, table))
        .flatMap(TokenCursor::each)
        .filter(at -> at.plus(1).is("=") || at.plus(1).is(":"))
        .filter(
            at -> columns.stream().anyMatch(at.tokens().get(at.index()).name()::equalsIgnoreCase))
        .map(at -> at.plus(at.plus(-1).is(".") ? -3 : -1))
        .anyMatch(before -> before.is(",") || before.keyword().matches("set|update"));
  }

  private static boolean mentions(List<Token> tokens, String name) {
    return tokens.stream().anyMatch(token -> token.name().equalsIgnoreCase(name));
  }

  /** Whether it may write more rows than the server reports for it. */
  boolean mayWriteMore() {
    return blind || stored.stream().anyMatch(each -> !each.kind().equals("view"));
  }
}
