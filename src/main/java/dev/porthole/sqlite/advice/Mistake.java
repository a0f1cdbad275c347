package dev.porthole.sqlite.advice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.porthole.database.schema.Table;
import dev.porthole.database.support.NameAdvice;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.NearNames;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.text.Wording;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Turns SQLite's complaint about some SQL into its position and a likely fix. */
public final class Mistake {
  private static final String NO_COLUMN = "no such column: ";
  private static final String NO_TABLE = "no such table: ";
  private static final String NO_FUNCTION = "no such function: ";
  private static final String AMBIGUOUS = "ambiguous column name: ";
  private static final String NEWER_HINT = "\" - should this be a string literal in single-quotes?";

  private final String sql;
  private final Supplier<List<Table>> tables;
  private final Function<String, List<String>> attachedTables;

  /** For SQL as the user sent it, of which SQLite was given the statement's own text. */
  public Mistake(String sql, Supplier<List<Table>> tables) {
    this(sql, tables, _ -> List.of());
  }

  /** The same, with a way to list the tables of an attached database by its name. */
  public Mistake(
      String sql, Supplier<List<Table>> tables, Function<String, List<String>> attachedTables) {
    this.sql = sql;
    this.tables = tables;
    this.attachedTables = attachedTables;
  }

  public static Optional<String> missingColumn(SqliteException error) {
    return after(NO_COLUMN, error.reason())
        .map(
            name ->
                name.endsWith(NEWER_HINT)
                    ? name.substring(1, name.length() - NEWER_HINT.length())
                    : name);
  }

  /** The cause, the position and the next step. */
  public String explain(SqliteException error) {
    List<Token> tokens = Dialect.SQLITE.tokens(sql);
    String reason = missingColumn(error).map(name -> NO_COLUMN + name).orElse(error.reason());
    int at = position(error, reason, tokens);
    Optional<String> column = after(NO_COLUMN, reason);
    Optional<String> table = after(NO_TABLE, reason);
    String advice =
        forTypography(tokens)
            .or(() -> column.flatMap(name -> SqliteDialectHints.forFirstArgument(name, tokens)))
            .or(() -> column.map(this::forColumn))
            .or(() -> table.flatMap(name -> SqliteDialectHints.forPosition(name, tokens)))
            .or(() -> table.map(this::forTable))
            .or(() -> after(NO_FUNCTION, reason).map(SqliteDialectHints::forFunction))
            .or(() -> after(AMBIGUOUS, reason).map(this::forAmbiguous))
            .orElseGet(() -> SqliteDialectHints.forMessage(reason, tokens, at));
    return Wording.start(reason, 300) + (at < 0 ? "" : Statement.where(sql, at)) + "." + advice;
  }

  /** SQLite takes every character beyond ASCII for a letter. */
  private static Optional<String> forTypography(List<Token> tokens) {
    return tokens.stream()
        .filter(token -> token.keyword().matches(".*[\u2018\u2019\u201c\u201d\u00a0].*"))
        .findFirst()
        .map(_ -> " Replace the curly quotes or non-breaking spaces with plain ones.");
  }

  private int position(SqliteException error, String reason, List<Token> tokens) {
    int start =
        tokens.stream()
            .filter(token -> !token.is(";"))
            .mapToInt(Token::start)
            .findFirst()
            .orElse(0);
    byte[] bytes = sql.substring(start).getBytes(UTF_8);
    String name = lastPart(reason.substring(reason.indexOf(": ") + 1).strip());
    OptionalInt named =
        tokens.stream()
            .filter(token -> Names.same(token.name(), name))
            .mapToInt(Token::start)
            .findFirst();
    // For a fault inside a view or a generated column, the offset is into that one's text.
    boolean elsewhere =
        reason.startsWith("unknown function") || (reason.startsWith("no such") && named.isEmpty());
    return error.offset() >= 0 && error.offset() <= bytes.length && !elsewhere
        ? start + new String(bytes, 0, error.offset(), UTF_8).length()
        : named.orElse(-1);
  }

  private String forTable(String wrong) {
    if (Names.fold(wrong).matches("(information_schema\\.|pg_catalog\\.|pg_).*")) {
      return " Use inspect_schema, or sqlite_schema and pragma_table_info('t').";
    }
    List<String> attached =
        attachedTables.apply(wrong.substring(0, Math.max(0, wrong.indexOf('.'))));
    if (!attached.isEmpty()) {
      String near = NearNames.suggestion(lastPart(wrong), attached);
      return near.isEmpty()
          ? Wording.listing(" Its tables: ", attached, " See list_tables.")
          : near;
    }
    for (Table table : tables.get()) {
      if (Names.same(table.name(), lastPart(wrong)) && table.columns().isEmpty()) {
        return " It exists, but cannot be read: "
            + (table.problem().isEmpty() ? "it has no columns" : table.problem())
            + ".";
      }
    }
    String near = NearNames.suggestion(lastPart(wrong), names().tableNames());
    if (wrong.contains(".") && !wrong.startsWith("main.")) {
      return near
          + " If that is in another database, it must be named in attach; list_tables shows what it"
          + " holds.";
    }
    return near.isEmpty() ? SqliteDialectHints.forName(wrong).orElseGet(names()::listTables) : near;
  }

  private String forColumn(String wrong) {
    String name = lastPart(wrong);
    NameAdvice names = names();
    List<String> usedOwners = names.owners(name, true);
    if (!usedOwners.isEmpty()) {
      return " It is a column of "
          + String.join(" and ", usedOwners)
          + "; check the alias before it and what a subquery selects.";
    }
    String near = nearColumns(name);
    if (near.isEmpty() && names.owners(name, false).isEmpty()) {
      String quotes = wrong.contains(".") ? "" : " Text needs single quotes.";
      return SqliteDialectHints.forName(name).orElseGet(() -> quotes + names.listColumns());
    }
    return near + names.listOwners(name, "");
  }

  private String forAmbiguous(String name) {
    return " Put its table or alias before it."
        + Wording.listing(" It is in ", names().owners(lastPart(name), true), "");
  }

  /** A suggestion from the columns of the tables that the SQL names, or nothing. */
  public String nearColumns(String wrong) {
    return NearNames.suggestion(wrong, names().columns());
  }

  private NameAdvice names() {
    Set<String> words =
        Dialect.SQLITE.tokens(sql).stream().map(token -> Names.fold(token.name())).collect(toSet());
    return new NameAdvice(
        Dialect.SQLITE, tables, table -> words.contains(Names.fold(table.name())));
  }

  private static String lastPart(String name) {
    return name.substring(name.lastIndexOf('.') + 1);
  }

  private static Optional<String> after(String prefix, String text) {
    return text.startsWith(prefix)
        ? Optional.of(text.substring(prefix.length()))
        : Optional.empty();
  }
}
