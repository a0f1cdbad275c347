package dev.porthole.mysql.guard;

import static java.util.stream.Collectors.toSet;

import dev.porthole.database.Failure;
import dev.porthole.database.schema.Table;
import dev.porthole.database.support.HintTable;
import dev.porthole.database.support.NameAdvice;
import dev.porthole.mysql.connection.MySqlErrors;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.NearNames;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import dev.porthole.text.Wording;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Turns the server's complaint about some SQL into its position and a likely fix. */
record MySqlErrorAdvice(Statement statement, Supplier<List<Table>> tables) {
  private static final Pattern QUOTED = Pattern.compile("(?s)'(?:[^'.]*\\.)*([^']*)'");
  private static final Pattern NEAR = Pattern.compile("(?s).* near '(.*)' at line (\\d+)\\.");
  private static final Pattern FUNCTION =
      Pattern.compile("(?:FUNCTION|for routine) '?[^.]*\\.(\\w+)");

  /** MySQL's way to say what other dialects say otherwise. */
  private static final Map<String, String> WAYS =
      HintTable.parse(
          " ",
          """
          strftime to_char date_trunc datepart: date_format(t, '%Y-%m'), or year(t)
          julianday age: datediff(a, b) for days, or timestampdiff(SECOND, b, a)
          getdate dateadd datetime: now(), and t - INTERVAL 1 DAY
          unixepoch: unix_timestamp(t)
          to_timestamp: from_unixtime(seconds), or str_to_date(text, format)
          iif: if(c, a, b)
          nvl: coalesce(a, b)
          string_agg listagg array_agg: group_concat(x SEPARATOR ',')
          strpos charindex: instr(text, part)
          split_part: substring_index(text, ',', n)
          len: char_length(x)
          random: rand()
          generate_series: WITH RECURSIVE
          sqlite_master sqlite_schema pg_tables: inspect_schema, or SHOW TABLES
          top: LIMIT n at the end
          ilike: LIKE, which ignores case under most collations
          glob ~: REGEXP
          cast text varchar integer int bigint numeric: CAST(x AS CHAR), SIGNED, DECIMAL(20, 2) or DATE
          >: json_value(x, '$.key')
          distinct: a <=> b, which takes NULL for a value
          nulls: ORDER BY x IS NULL, x
          full: a LEFT JOIN and a RIGHT JOIN, with UNION
          filter: sum(condition), or count(CASE WHEN condition THEN 1 END)
          conflict: ON DUPLICATE KEY UPDATE
          returning: a SELECT as the next item of statements
          autoincrement: AUTO_INCREMENT
          $1: ? as a placeholder
          """);

  String explain(SQLException error) {
    String reason = MySqlErrors.reason(error);
    Matcher near = NEAR.matcher(reason);
    if (near.matches()) {
      return syntax(near.group(1).strip(), Integer.parseInt(near.group(2)));
    }
    boolean function = Set.of(1305, 1370, 1630).contains(error.getErrorCode());
    Matcher named = (function ? FUNCTION : QUOTED).matcher(reason);
    if (!(function || Set.of(1052, 1054, 1146).contains(error.getErrorCode())) || !named.find()) {
      return reason;
    }
    String name = named.group(1);
    String where = find(token -> Names.same(token.name(), name)).map(this::where).orElse("");
    return reason.replaceFirst("\\.$", where + ".")
        + way(name).orElseGet(() -> function ? "" : forName(name, error.getErrorCode()));
  }

  /** The server quotes what follows the mistake, and counts lines from the statement's start. */
  private String syntax(String rest, int line) {
    List<Token> tokens = statement.tokens();
    String start = Wording.start(rest.split("[\\n?]", 2)[0], 20).replaceFirst(" {2}.*", "").strip();
    int first = tokens.getFirst().start();
    Optional<Token> at =
        find(
            token ->
                !start.isEmpty()
                    && statement.source().startsWith(start, token.start())
                    && statement.source().substring(first, token.end()).lines().count() >= line);
    int index = at.map(tokens::indexOf).orElse(tokens.size() - 1);
    return "syntax error "
        + at.map(token -> "at " + Wording.excerpt(token.text(), 40) + where(token))
            .orElse(rest.isEmpty() ? "at the end" : "near " + Wording.excerpt(rest, 40))
        + "."
        + IntStream.of(index, index - 1, index - 2)
            .filter(i -> i >= 0)
            .mapToObj(i -> forSyntax(new TokenCursor(tokens, i), i == index))
            .flatMap(Optional::stream)
            .findFirst()
            .orElse("");
  }

  private Optional<String> forSyntax(TokenCursor at, boolean isCulprit) {
    Token token = statement.tokens().get(at.index());
    if ((isCulprit && token.text().startsWith("\"")) || at.is("[")) {
      return Optional.of(" In MySQL, a name goes in `backticks`.");
    }
    if ((at.is(">") && !at.plus(-1).is("-")) || (at.is("distinct") && !at.plus(1).is("from"))) {
      return Optional.empty();
    }
    return way(token.text().startsWith(":") ? "cast" : token.text())
        .or(
            () ->
                Optional.of(" If that is a name, it needs `backticks`.")
                    .filter(
                        _ ->
                            isCulprit
                                && token.keyword().matches("[a-z_]+")
                                && !Dialect.MYSQL.spell(token.text()).equals(token.text())));
  }

  private String forName(String name, int code) {
    Set<String> words =
        statement.tokens().stream().map(token -> Names.fold(token.name())).collect(toSet());
    NameAdvice names =
        new NameAdvice(Dialect.MYSQL, tables, table -> words.contains(Names.fold(table.name())));
    try {
      String near = NearNames.suggestion(name, code == 1146 ? names.tableNames() : names.columns());
      return code == 1052
          ? Wording.listing(
              " Put a table's name before it; it is in ", names.owners(name, true), "")
          : !near.isEmpty()
              ? near
              : code == 1146 ? names.listTables() : names.listOwners(name, names.listColumns());
    } catch (Failure e) {
      // The error itself matters more than advice on it.
      return "";
    }
  }

  private static Optional<String> way(String word) {
    return Optional.ofNullable(WAYS.get(Names.fold(word))).map(way -> " Here, use " + way + ".");
  }

  private Optional<Token> find(Predicate<Token> test) {
    return statement.tokens().stream().filter(test).findFirst();
  }

  private String where(Token token) {
    return Statement.where(statement.source(), token.start());
  }
}
