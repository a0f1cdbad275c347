package dev.porthole.duckdb.guard;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.porthole.database.Failure;
import dev.porthole.database.schema.Table;
import dev.porthole.database.support.HintTable;
import dev.porthole.database.support.NameAdvice;
import dev.porthole.duckdb.process.DuckDbError;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.NearNames;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.text.Wording;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns DuckDB's complaint about some SQL into its position and a likely fix.
 *
 * @param prefixBytes of what was sent before the statement
 */
public record DuckDbErrorAdvice(
    BoundStatement bound, int prefixBytes, Supplier<List<Table>> tables) {
  private static final int MAX_REASON = 300;
  private static final Pattern MISSING_MEMBER =
      Pattern.compile("(?:Table|Values list) \"(.*)\" does not have a column named \"(.*)\"");
  private static final Map<String, String> FUNCTIONS =
      HintTable.parse(
          " ",
          """
          date_format to_char: strftime(t, '%Y-%m') or date_trunc('month', t)
          to_date str_to_date: strptime(text, '%d/%m/%Y')
          datetime getdate curdate dateadd: now(), current_date and t - INTERVAL 1 DAY
          julianday timestampdiff: date_diff('day', a, b)
          unixepoch unix_timestamp: epoch(t)
          from_unixtime: to_timestamp(seconds)
          nvl isnull: coalesce(a, b)
          iif: if(c, a, b)
          total: coalesce(sum(x), 0)
          charindex locate: strpos(text, part)
          rand: random()
          """);

  /** For a statement that Porthole wrote, where only the data can be at fault. */
  public static Failure ofOwnStatement(DuckDbError error) {
    return limit(error)
        .orElseGet(
            () ->
                Failure.unavailable(
                    "DuckDB cannot read the data (" + reason(error) + "). Check the file."));
  }

  private static Optional<Failure> limit(DuckDbError error) {
    if (error.isOutOfMemory()) {
      return Optional.of(DuckDbError.outOfMemory());
    }
    if (error.type().equals("Permission")
        || error.reason().matches("(?s).*(read-only mode|configuration has been locked).*")) {
      return Optional.of(
          Failure.blocked(
              "the query, or a view that it uses, would reach a file or change something. Only the"
                  + " database's own tables can be read."));
    }
    return error.type().matches("IO|Serialization|FATAL|Data Corruption")
        ? Optional.of(
            Failure.unavailable(
                "a file is damaged or has gone (" + reason(error) + "). Write it again."))
        : Optional.empty();
  }

  Failure explain(DuckDbError error) {
    return limit(error).orElseGet(() -> mistake(error));
  }

  private Failure mistake(DuckDbError error) {
    String position = error.field("position");
    int at =
        position.matches("\\d{1,9}") ? bound.tokenAt(Integer.parseInt(position) - prefixBytes) : -1;
    Statement statement = bound.statement();
    String where =
        (at < 0 ? "" : Statement.where(statement.source(), statement.tokens().get(at).start()))
            + ".";
    String name = error.field("name");
    Matcher member = MISSING_MEMBER.matcher(reason(error));
    if (error.field("type").equals("Table")) {
      return forTable(at < 0 || name.contains(".") ? name : written(at), where);
    }
    if (member.matches()
        || (error.field("error_subtype").equals("COLUMN_NOT_FOUND") && !name.isEmpty())) {
      String column = member.matches() ? member.group(2) : name;
      return Failure.sqlError(
          "no such column: " + Wording.excerpt(column, MAX_REASON) + where + forColumn(column, at));
    }
    return Failure.sqlError(reason(error) + where + advice(error, at));
  }

  /** The name that starts at a token, with its qualifiers. */
  private String written(int at) {
    List<Token> tokens = bound.statement().tokens();
    return tokens.get(at).name()
        + (at + 2 < tokens.size() && tokens.get(at + 1).is(".") ? "." + written(at + 2) : "");
  }

  private Failure forTable(String name, String where) {
    String bare = name.replaceFirst("(?i)^main\\.", "");
    for (Table table : tables.get()) {
      if (Names.same(table.name(), bare) && !table.problem().isEmpty()) {
        return Failure.unavailable(table.sqlName() + " cannot be read: " + table.problem());
      }
    }
    String near =
        NearNames.suggestion(name.replaceFirst("(?s).*[/\\\\]", ""), names().tableNames());
    String advice = near.isEmpty() ? names().listTables() : near;
    if (name.matches("(?is).*\\.(?:[ct]sv|\\w*json\\w*|xlsx|parquet|duckdb|gz|txt)")) {
      advice +=
          " SQL cannot name a file: a data file is already a table, and another goes in database or"
              + " attach.";
    } else if (name.contains(".")) {
      advice += " Another database is a schema only once it is named in attach.";
    }
    return Failure.sqlError("no such table: " + Wording.excerpt(name, MAX_REASON) + where + advice);
  }

  private String forColumn(String wrong, int at) {
    List<String> columns = names().columns();
    if (columns.stream().anyMatch(Dialect.DUCKDB.spell(wrong)::equalsIgnoreCase)) {
      return " Check the alias before it, and what a subquery selects.";
    }
    String near = NearNames.suggestion(wrong, columns);
    if (near.isEmpty()
        && at >= 0
        && bound.statement().tokens().get(at).kind() == Token.Kind.QUOTED_NAME) {
      near = " Double quotes name a column; text goes in single quotes." + names().listColumns();
    }
    return near.isEmpty() ? names().listOwners(wrong, names().listColumns()) : near;
  }

  private String advice(DuckDbError error, int at) {
    List<Token> before = bound.statement().tokens().subList(Math.max(0, at - 2), at + 1);
    String way =
        error.field("type").endsWith("Function")
            ? FUNCTIONS.getOrDefault(Names.fold(error.field("name")), "")
            : "";
    if (before.stream().anyMatch(token -> token.is("top"))) {
      way = "LIMIT n at the end";
    } else if (error.type().equals("Conversion")) {
      way = "TRY_CAST(x AS type) to get NULL for such values; profile_table shows them";
    } else if (error.reason().contains("Overflow in")) {
      way = "a wider type, as in x::DOUBLE";
    } else if (error.reason().startsWith("Division by zero")) {
      way = "x / nullif(y, 0)";
    }
    if (!way.isEmpty()) {
      return " In DuckDB, use " + way + ".";
    }
    // Its second line is its own advice, unless that starts a list of candidates.
    return error
        .reason()
        .lines()
        .skip(1)
        .limit(1)
        .filter(line -> line.matches("[A-Z].*[.?]"))
        .map(line -> " " + Wording.excerpt(line, MAX_REASON))
        .collect(joining());
  }

  private NameAdvice names() {
    Set<String> words =
        bound.statement().tokens().stream().map(token -> Names.fold(token.name())).collect(toSet());
    return new NameAdvice(
        Dialect.DUCKDB,
        tables,
        table ->
            words.contains(Names.fold(Dialect.DUCKDB.tokens(table.sqlName()).getLast().name())));
  }

  private static String reason(DuckDbError error) {
    return Wording.excerpt(
        error.reason().lines().findFirst().orElse("").replaceFirst("[.!]$", ""), MAX_REASON);
  }
}
