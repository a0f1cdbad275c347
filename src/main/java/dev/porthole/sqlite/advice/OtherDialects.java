package dev.porthole.sqlite.advice;

import dev.porthole.sql.Names;
import dev.porthole.sql.NearNames;
import dev.porthole.sql.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** SQLite's way to say what a model wrote for another engine, or for a newer SQLite. */
final class OtherDialects {
  private static final Map<String, String> FUNCTIONS =
      table(
          " ",
          """
          date_trunc datetrunc trunc_date: strftime('%Y-%m', x) or date(x, 'start of month')
          year month day dayofmonth hour minute date_part datepart extract: CAST(strftime('%Y', x) AS INTEGER), with %m, %d, %H or %M for other parts
          quarter: (strftime('%m', x) + 2) / 3
          dayofweek weekday week dayname monthname: strftime('%w', x) for the weekday, %W for the week, %m for the month
          to_char date_format format_date: strftime('%Y-%m-%d', x), or printf() for numbers
          to_date str_to_date make_date: date(x) on 'YYYY-MM-DD' text, rearranged with substr() if need be
          now getdate sysdate curdate today: datetime('now') or date('now')
          datediff date_diff timestampdiff age timediff: julianday(a) - julianday(b), which is in days
          dateadd date_add date_sub adddate add_months interval: date(x, '+7 days') or date(x, '-1 month')
          to_timestamp from_unixtime: datetime(x, 'unixepoch')
          unixepoch unix_timestamp: CAST(strftime('%s', x) AS INTEGER)
          concat: a || b, with coalesce(a, '') where a may be NULL
          concat_ws: a || ', ' || b, with coalesce(a, '') where a may be NULL
          string_agg listagg: group_concat(x, ', ')
          array_agg json_agg jsonb_agg json_arrayagg: json_group_array(x)
          json_build_object jsonb_build_object: json_object('key', x)
          json_value jsonb_extract json_extract_path_text json_unquote: json_extract(x, '$.key')
          jsonb json_pretty: json(x)
          unnest json_array_elements jsonb_array_elements: FROM json_each(x)
          len char_length character_length: length(x)
          octet_length: length(CAST(x AS BLOB))
          left: substr(x, 1, n)
          right: substr(x, -n)
          strpos position charindex locate: instr(text, part)
          split_part substring_index: substr(x, 1, instr(x, ',') - 1)
          lpad rpad: printf('%05d', n) or printf('%-10s', x)
          format: printf(pattern, x)
          starts_with startswith contains: x LIKE 'a%' or instr(x, 'a') > 0
          regexp_like regexp_matches regexp_match regexp_contains: x REGEXP 'pattern'
          regexp_replace regexp_substr regexp_extract: replace(), substr() and instr(); REGEXP only tests for a match
          nvl isnull: coalesce(a, b)
          if decode: CASE WHEN c THEN a ELSE b END
          greatest: max(a, b)
          least: min(a, b)
          rand: random()
          convert try_cast safe_cast to_number: CAST(x AS REAL), or AS INTEGER or TEXT
          count_if countif: count(*) FILTER (WHERE c)
          bool_or any_value: max(x)
          bool_and every: min(x)
          median percentile percentile_cont percentile_disc: SELECT x FROM t ORDER BY x LIMIT 1 OFFSET (SELECT count(x) / 2 FROM t)
          stddev stdev std stddev_pop stddev_samp: sqrt(avg(x * x) - avg(x) * avg(x)), which is the population's
          variance var_pop var_samp: avg(x * x) - avg(x) * avg(x), which is the population's
          floor ceil ceiling: CAST(x AS INTEGER), which rounds toward zero
          generate_series: WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 10)
          dual: SELECT with no FROM
          version: sqlite_version()
          """);

  private static final Map<String, String> SYNTAX =
      table(
          " ",
          """
          ilike: LIKE, which already ignores the case of ASCII letters
          top fetch: LIMIT n at the end
          interval: date(x, '-7 days')
          extract: CAST(strftime('%Y', x) AS INTEGER)
          substring: substr(x, start, length)
          position: instr(text, part)
          left: substr(x, 1, n)
          right: substr(x, -n)
          isnull: coalesce(a, b)
          separator within: group_concat(x, ', '), over an ordered subquery for an order
          qualify: the window function in a subquery, and WHERE around it
          lateral apply: a correlated subquery
          rollup cube grouping: one GROUP BY for each level, joined by UNION ALL
          any some: IN (...) or EXISTS (...)
          rlike similar ~: REGEXP
          minus: EXCEPT
          div: /, which divides integers as integers
          """);

  /** By the start of SQLite's message. */
  private static final Map<String, String> MESSAGES =
      table(
          "\\|",
          """
          no such module: The table needs an extension, and Porthole loads none. Other tables still work.
          no such tokenizer|unknown tokenizer: The index needs its application's tokenizer. Its text is in the table that its content option names, or else in NAME_content.
          unknown function: A generated column or an index needs a function of the file's own application. Select the other columns by name.
          misuse of aggregate|misuse of window: Filter an aggregate with HAVING, and a window function from an outer query.
          malformed JSON: Guard the call with CASE WHEN json_valid(x) THEN json_extract(x, '$.key') END.
          integer overflow: Use total(x), which adds as reals.
          RIGHT and FULL: In this SQLite, write LEFT JOIN with the tables swapped, and UNION ALL for a full join.
          incomplete input: The statement ends too early; check for an unclosed parenthesis.
          wrong number of arguments to function count: For distinct combinations, write SELECT count(*) FROM (SELECT DISTINCT a, b FROM t).
          DISTINCT aggregates: For another separator, aggregate over SELECT DISTINCT in a subquery.
          ORDER BY clause should|LIMIT clause should: To order or limit one part, write it as SELECT * FROM (...).
          parser stack overflow: The SQL is nested too deeply; name its inner parts with WITH.
          """);

  /** These take a bare unit or type, which SQLite reports as a missing column. */
  private static final Set<String> TAKE_A_WORD =
      Set.of(
          "datediff", "date_diff", "timestampdiff", "dateadd", "datepart", "datetrunc", "convert");

  private static final List<String> COMMON_FUNCTIONS =
      List.of(
          "count",
          "sum",
          "avg",
          "min",
          "max",
          "round",
          "length",
          "lower",
          "upper",
          "substr",
          "replace",
          "trim",
          "coalesce",
          "strftime",
          "julianday",
          "datetime",
          "group_concat",
          "json_extract",
          "row_number");

  private OtherDialects() {}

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
    return Optional.ofNullable(FUNCTIONS.get(Names.fold(name))).map(OtherDialects::write);
  }

  /** For the unit in DATEDIFF(day, a, b), say, where the function is what is missing. */
  static Optional<String> forFirstArgument(String name, List<Token> tokens) {
    return IntStream.range(2, tokens.size())
        .filter(i -> tokens.get(i).is(name) && tokens.get(i - 1).is("("))
        .mapToObj(i -> tokens.get(i - 2).keyword())
        .filter(TAKE_A_WORD::contains)
        .findFirst()
        .map(OtherDialects::forFunction);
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
      String instead = SYNTAX.get(Names.fold(token.text()));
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
      } else if (token.is("order")
          && tokens.subList(Math.max(0, i - 8), i).stream().anyMatch(OtherDialects::gathers)) {
        instead = SYNTAX.get("within");
      } else if ((token.is("left") || token.is("right")) && !next.is("(")) {
        instead = null;
      }
      if (instead != null) {
        return write(instead);
      }
    }
    return " Check the SQL there; a name that is a keyword or holds spaces needs double quotes.";
  }

  private static boolean gathers(Token token) {
    return token.is("group_concat") || token.is("string_agg") || token.is("json_group_array");
  }

  private static String write(String instead) {
    return " In this SQLite, write " + instead + ".";
  }

  private static Map<String, String> table(String separator, String lines) {
    Map<String, String> table = new HashMap<>();
    lines
        .lines()
        .forEach(
            line -> {
              int colon = line.indexOf(": ");
              for (String word : line.substring(0, colon).split(separator, -1)) {
                table.put(word, line.substring(colon + 2));
              }
            });
    return table;
  }
}
