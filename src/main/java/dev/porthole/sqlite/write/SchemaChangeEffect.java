package dev.porthole.sqlite.write;

import static java.util.stream.Collectors.joining;

import dev.porthole.sql.Names;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.catalog.Entry;
import dev.porthole.sqlite.ffi.Access;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a CREATE, ALTER or DROP does beyond the schema. For other statements, nothing. */
record SchemaChangeEffect(
    GuardedConnection connection, Catalog catalog, Statement statement, List<Access> accesses) {

  boolean drops(Entry table) {
    return dropped().anyMatch(name -> Names.same(name, table.name()));
  }

  /** The rows of a table that is about to go, or to lose a column. */
  long rowsLost() {
    return Stream.concat(dropped(), losingColumn()).mapToLong(this::count).sum();
  }

  /** The rows that CREATE TABLE ... AS has copied. */
  long rowsMade() {
    return created(Access.Action.CREATE_TABLE)
        .map(Access::first)
        .filter(name -> !name.equals("sqlite_sequence"))
        .mapToLong(this::count)
        .sum();
  }

  /**
   * SQLite stores a view or a trigger without compiling it. A misspelt name would then fail the
   * owner's own statements, or in double quotes be read as text.
   */
  void requireSoundNames() {
    created(Access.Action.CREATE_VIEW)
        .forEach(view -> compile("SELECT * FROM " + inMain(view.first())));
    created(Access.Action.CREATE_TRIGGER).forEach(trigger -> compile(firing(trigger.detail())));
  }

  private String firing(String table) {
    String event =
        statement.tokens().stream()
            .map(Token::keyword)
            .filter(Set.of("insert", "update", "delete")::contains)
            .findFirst()
            .orElse("");
    return switch (event) {
      case "insert" -> "INSERT INTO " + inMain(table) + " DEFAULT VALUES";
      case "update" ->
          connection.select("PRAGMA main.table_info(" + Names.literal(table) + ")").stream()
              .map(column -> Names.quote(column.get(1).asText()) + " = NULL")
              .collect(joining(", ", "UPDATE " + inMain(table) + " SET ", ""));
      default -> "DELETE FROM " + inMain(table);
    };
  }

  /** The owner's own definitions may need their program, or a table that has gone. */
  private void compile(String sql) {
    try {
      connection.prepare(sql, false).close();
    } catch (SqliteException e) {
      boolean owners =
          e.reason().startsWith(WriteErrorAdvice.MISMATCHED_KEY)
              || WriteErrorAdvice.missingName(e)
                  .filter(
                      name ->
                          statement.tokens().stream()
                              .noneMatch(token -> Names.same(name, token.name())))
                  .isPresent();
      if (!owners) {
        throw e;
      }
    }
  }

  private Stream<Access> created(Access.Action action) {
    return accesses.stream()
        .filter(access -> access.action() == action)
        .filter(
            access ->
                catalog.entries().stream()
                    .noneMatch(entry -> Names.same(entry.name(), access.first())))
        .distinct();
  }

  private Stream<String> dropped() {
    return accesses.stream()
        .filter(
            access ->
                access.action() == Access.Action.DROP_TABLE
                    || access.action() == Access.Action.DROP_VTABLE)
        .map(Access::first)
        .distinct();
  }

  /** Older releases do not ask the authorizer about DROP COLUMN. */
  private Stream<String> losingColumn() {
    List<Token> tokens = statement.tokens();
    int name = tokens.size() > 3 && tokens.get(3).is(".") ? 4 : 2;
    return statement.verb().equals("alter")
            && tokens.size() > name + 2
            && tokens.get(name + 1).is("drop")
            && !tokens.get(name + 2).is("constraint")
        ? Stream.of(tokens.get(name).name())
        : Stream.empty();
  }

  private long count(String table) {
    return connection
        .select("SELECT count(*) FROM " + inMain(table))
        .getFirst()
        .getFirst()
        .asLong();
  }

  private static String inMain(String table) {
    return "main." + Names.quote(table);
  }
}
