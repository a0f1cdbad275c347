package dev.porthole.sqlite.advice;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.porthole.database.support.HintTable;
import dev.porthole.sql.Names;
import dev.porthole.sql.NearNames;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** SQLite's way to say what a model wrote for another engine, or for a newer SQLite. */
final class SqliteDialectHints {
  private static final Map<String, String> FUNCTIONS =
      HintTable.parse(
          " ",
          """
          date_trunc datetrunc trunc_date: strftime('%Y-%m', x) or date(x, 'start of month')
          year date_part datepart extract: CAST(strftime('%Y', x) AS INTEGER), with %m, %d, %H or %M for other parts
          month: CAST(strftime('%m', x) AS INTEGER)
          day dayofmonth: CAST(strftime('%d', x) AS INTEGER)
          hour: CAST(strftime('%H', x) AS INTEGER)
          minute: CAST(strftime('%M', x) AS INTEGER)
          quarter: (strftime('%m', x) + 2) / 3
          dayofweek: strftime('%w', x) + 1, which is 1 on Sunday
          weekday: (strftime('%w', x) + 6) % 7, which is 0 on Monday
          week: CAST(strftime('%W', x) AS INTEGER), in which week 1 starts on the first Monday
          dayname: substr('SunMonTueWedThuFriSat', 3 * strftime('%w', x) + 1, 3) for the short name
          monthname: substr('JanFebMarAprMayJunJulAugSepOctNovDec', 3 * strftime('%m', x) - 2, 3) for the short name
          to_char date_format format_date: strftime('%Y-%m-%d', x), or printf() for numbers
          to_date str_to_date: date(x) on 'YYYY-MM-DD' text, rearranged with substr() if need be
          make_date: date(printf('%04d-%02d-%02d', y, m, d))
          now getdate sysdate curdate today: datetime('now') or date('now'), which are in UTC
          datediff date_diff timestampdiff age timediff: julianday(a) - julianday(b), which is the days from b to a, with a fraction
          dateadd date_add date_sub adddate add_months interval: date(x, '+7 days') or date(x, '-1 month'), which runs past the end of a shorter month; datetime() keeps the time
          to_timestamp from_unixtime: datetime(x, 'unixepoch')
          unixepoch unix_timestamp: CAST(strftime('%s', x) AS INTEGER)
          concat: a || b, with coalesce(a, '') where a may be NULL
          concat_ws: substr(coalesce(', ' || a, '') || coalesce(', ' || b, ''), length(', ') + 1)
          string_agg listagg: group_concat(x, ', ')
          array_agg json_agg jsonb_agg json_arrayagg: json_group_array(x), which is [] for no rows
          json_build_object jsonb_build_object: json_object('key', x)
          json_value jsonb_extract json_extract_path_text json_unquote: json_extract(x, '$.key')
          jsonb json_pretty: json(x)
          unnest json_array_elements jsonb_array_elements: SELECT e.value FROM t, json_each(t.x) AS e
          len char_length character_length: length(x)
          octet_length: length(CAST(x AS BLOB))
          left: substr(x, 1, n)
          right: substr(x, -n, n)
          strpos position charindex locate: instr(text, part)
          split_part substring_index: substr(x, 1, instr(x || ',', ',') - 1) for the first part
          lpad: substr('00000', length(x) + 1) || substr(x, 1, 5)
          rpad: substr(x || '00000', 1, 5)
          format: printf(pattern, x)
          starts_with startswith: instr(text, part) = 1
          contains: instr(text, part) > 0
          regexp_like regexp_matches regexp_match regexp_contains: x REGEXP 'pattern'
          regexp_replace regexp_substr regexp_extract: replace(), substr() and instr(); REGEXP only tests for a match
          nvl isnull: coalesce(a, b)
          if: CASE WHEN c THEN a ELSE b END
          decode: CASE WHEN x IS a THEN b ELSE c END
          greatest: coalesce(max(a, b), a, b), or max(a, b) to get NULL if either is
          least: coalesce(min(a, b), a, b), or min(a, b) to get NULL if either is
          rand: random() / 18446744073709551616.0 + 0.5, which is from 0 to 1
          convert to_number: CAST(x AS REAL), or AS INTEGER or TEXT
          try_cast safe_cast: CASE WHEN CAST(x AS NUMERIC) = x THEN CAST(x AS REAL) END
          count_if countif: count(*) FILTER (WHERE c)
          bool_or any_value: max(x)
          bool_and every: min(x)
          median percentile percentile_cont: SELECT sum(x * (1 - abs(d))) FROM (SELECT x, row_number() OVER (ORDER BY x) - 1 - 0.5 * (count(*) OVER () - 1) AS d FROM t WHERE x IS NOT NULL) WHERE abs(d) < 1, in which 0.5 is the fraction
          percentile_disc: SELECT min(x) FROM (SELECT x, cume_dist() OVER (ORDER BY x) AS d FROM t WHERE x IS NOT NULL) WHERE d >= 0.5, in which 0.5 is the fraction
          mode: SELECT x FROM t WHERE x IS NOT NULL GROUP BY x ORDER BY count(*) DESC, x LIMIT 1
          stddev stdev stddev_samp: SELECT sqrt(sum((x - m) * (x - m)) / (count(x) - 1)) FROM t, (SELECT avg(x) AS m FROM t), which is the sample's
          std stddev_pop: SELECT sqrt(avg((x - m) * (x - m))) FROM t, (SELECT avg(x) AS m FROM t), which is the population's
          variance var_samp: SELECT sum((x - m) * (x - m)) / (count(x) - 1) FROM t, (SELECT avg(x) AS m FROM t), which is the sample's
          var_pop: SELECT avg((x - m) * (x - m)) FROM t, (SELECT avg(x) AS m FROM t)
          floor: CAST(x AS INTEGER) - (x < CAST(x AS INTEGER))
          ceil ceiling: CAST(x AS INTEGER) + (x > CAST(x AS INTEGER))
          generate_series: WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 10) SELECT n FROM s
          rollup cube grouping: one GROUP BY for each level, joined by UNION ALL
          dual: SELECT with no FROM
          version: sqlite_version()
          """);

  private static final Map<String, String> SYNTAX =
      HintTable.parse(
          " ",
          """
          ilike: LIKE, which already ignores the case of ASCII letters
          top fetch: LIMIT n at the end
          substring: substr(x, start, length)
          separator: group_concat(x, ', ')
          qualify: the window function in a subquery, and WHERE around it
          lateral apply: a correlated subquery
          any some: IN (...) for = ANY, or else EXISTS (...)
          rlike ~: REGEXP
          similar: x REGEXP '^(pattern)$', with .* for % and . for _
          minus: EXCEPT
          div: CAST(a / b AS INTEGER)
          """);

  /** Functions whose own syntax, or whose name, SQLite cannot parse. */
  private static final Set<String> UNPARSED =
      Set.of("interval", "extract", "grouping", "left", "right", "isnull", "try_cast", "safe_cast");

  /** By the start of SQLite's message. */
  private static final Map<String, String> MESSAGES =
      HintTable.parse(
          "\\|",
          """
          no such module: The table needs an extension, and Porthole loads none. Other tables still work.
          no such tokenizer|unknown tokenizer: The index needs its application's tokenizer. Its text is in the table that its content option names, or else in NAME_content.
          unknown function: A generated column or an index needs a function of the file's own application. Select the other columns by name.
          misuse of aggregate|misuse of window: Filter an aggregate with HAVING, and a window function from an outer query.
          malformed JSON: Guard the call with CASE WHEN json_valid(x) THEN json_extract(x, '$.key') END.
          integer overflow: Use total(x), which adds as reals.
          RIGHT and FULL: In this SQLite, write LEFT JOIN with the tables swapped, and for a full join add the other table's unmatched rows with UNION ALL.
          incomplete input: The statement ends too early; check for an unclosed parenthesis.
          wrong number of arguments to function count: For distinct combinations, write SELECT count(*) FROM (SELECT DISTINCT a, b FROM t WHERE a IS NOT NULL AND b IS NOT NULL).
          DISTINCT aggregates: For another separator, aggregate over SELECT DISTINCT in a subquery.
          ORDER BY clause should|LIMIT clause should: To order or limit one part, write it as SELECT * FROM (...).
          parser stack overflow: The SQL is nested too deeply; name its inner parts with WITH.
          """);

  /** These take a bare unit or type, which SQLite reports as a missing column. */
  private static final Set<String> TAKE_A_WORD =
      Set.of(
          "datediff", "date_diff", "timestampdiff", "dateadd", "datepart", "datetrunc", "convert");

  /** These are taken for a column or a table. A missing column named age or mode is just that. */
  private static final String BARE =
      "now|getdate|sysdate|curdate|today|interval|dual|generate_series|unnest|jsonb?_array_elements";

  private static final List<String> COMMON_FUNCTIONS =
      List.of(
          """
          count sum avg min max round length lower upper substr replace trim coalesce strftime \
          julianday datetime group_concat json_extract row_number\
          """
              .split(" ", -1));

  private SqliteDialectHints() {}

  static String forFunction(String name) {
    String instead = FUNCTIONS.get(Names.fold(name));
    if (instead != null) {
      return write(instead);
    }
    String near = NearNames.suggestion(name, COMMON_FUNCTIONS);
    return near.isEmpty() ? " PRAGMA function_list shows what this SQLite has." : near;
  }

  /** For a word that SQLite took for a column, such as SYSDATE. */
  static Optional<String> forName(String name) {
    return Optional.of(Names.fold(name))
        .filter(word -> word.matches(BARE))
        .map(SqliteDialectHints::forFunction);
  }

  /** For the unit in DATEDIFF(day, a, b), say, where the function is what is missing. */
  static Optional<String> forFirstArgument(String name, List<Token> tokens) {
    return IntStream.range(2, tokens.size())
        .filter(i -> tokens.get(i).is(name) && tokens.get(i - 1).is("("))
        .mapToObj(i -> tokens.get(i - 2).keyword())
        .filter(TAKE_A_WORD::contains)
        .findFirst()
        .map(SqliteDialectHints::forFunction);
  }

  /** SQLite takes the x of POSITION('a' IN x) for a table. */
  static Optional<String> forPosition(String name, List<Token> tokens) {
    return IntStream.range(4, tokens.size())
        .filter(i -> tokens.get(i - 4).is("position") && tokens.get(i - 1).is("in"))
        .filter(i -> Names.same(tokens.get(i).name(), name))
        .mapToObj(_ -> forFunction("position"))
        .findFirst();
  }

  /** For any other message, given where in the SQL it points, or -1. */
  static String forMessage(String reason, List<Token> tokens, int position) {
    if (reason.startsWith("unrecognized token: \"'")) {
      return " The text is not closed; a quote inside it is written twice, 'it''s'.";
    }
    if (reason.endsWith("syntax error") || reason.startsWith("unrecognized token")) {
      return forSyntax(tokens, position);
    }
    return MESSAGES.entrySet().stream()
        .filter(message -> reason.startsWith(message.getKey()))
        .map(message -> " " + message.getValue())
        .findFirst()
        .orElse("");
  }

  /** SQLite points at or just after the foreign word, so the nearest one before that is taken. */
  private static String forSyntax(List<Token> tokens, int position) {
    int at =
        position < 0
            ? tokens.size()
            : (int) tokens.stream().filter(token -> token.start() <= position).count();
    for (int i = at - 1; i >= (position < 0 ? 0 : Math.max(0, at - 5)); i--) {
      Token token = tokens.get(i);
      Token next = tokens.get(Math.min(i + 1, tokens.size() - 1));
      String word = Names.fold(token.text());
      String instead = (UNPARSED.contains(word) ? FUNCTIONS : SYNTAX).get(word);
      if (token.text().equals(":") && next.text().startsWith(":")) {
        instead = "CAST(x AS type) for ::, and date(x) for a date";
      } else if (token.kind() == Token.Kind.STRING && token.text().endsWith("\\'")) {
        instead = "a quote inside text twice, 'it''s'; a backslash escapes nothing";
      } else if (token.is("by") && next.is("all")) {
        instead = "the columns, or their numbers, in place of ALL";
      } else if (token.is("distinct") && next.is("on")) {
        instead = "row_number() OVER (PARTITION BY ... ORDER BY ...) in a subquery, keeping row 1";
      } else if ((token.is("date") || token.is("timestamp")) && next.kind() == Token.Kind.STRING) {
        instead = "the date as plain text, '2025-01-31'";
      } else if (token.is("with") && (next.is("rollup") || next.is("cube"))) {
        instead = FUNCTIONS.get("rollup");
      } else if (token.is("within") && next.is("group")) {
        instead = forOrderedAggregate(tokens, i - 1);
      } else if (token.is("order") && next.is("by")) {
        instead = forOrderedAggregate(tokens, i);
      } else if ((token.is("left") || token.is("right")) && !next.is("(")) {
        instead = null;
      }
      if (instead != null) {
        return write(instead);
      }
    }
    return " Check the SQL there; a name that is a keyword or holds spaces needs double quotes.";
  }

  /** For the call whose parentheses hold, or end at, this token. */
  private static @Nullable String forOrderedAggregate(List<Token> tokens, int inside) {
    int open = new TokenCursor(tokens, inside - 1).findBackwards(_ -> false).index();
    String name = open > 0 ? tokens.get(open - 1).keyword() : "";
    return switch (name) {
      case "group_concat", "string_agg", "listagg" ->
          "SELECT group_concat(x, ', ') FROM (SELECT x FROM t ORDER BY x)";
      case "json_group_array", "array_agg", "json_agg", "jsonb_agg", "json_arrayagg" ->
          "SELECT json_group_array(x) FROM (SELECT x FROM t ORDER BY x)";
      case "median", "mode" -> FUNCTIONS.get(name);
      case "percentile_cont", "percentile_disc" -> {
        String fraction =
            tokens.subList(open + 1, inside).stream().map(Token::text).collect(joining());
        yield requireNonNull(FUNCTIONS.get(name))
            .replace("0.5", fraction.matches("[01]?\\.\\d{1,20}|[01]") ? fraction : "0.5");
      }
      default -> null;
    };
  }

  private static String write(String instead) {
    return " In this SQLite, write " + instead + ".";
  }
}
