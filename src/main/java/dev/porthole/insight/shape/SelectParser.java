package dev.porthole.insight.shape;

import dev.porthole.database.Deadline;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import dev.porthole.sql.Trait;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.statement.select.Select;

/** Gives JSqlParser a statement in the SQL that it knows, with markers for its values. */
final class SelectParser {
  private static final int MAX_TOKENS = 2_000;
  private static final Pattern ESCAPE = Pattern.compile("\\\\(['\"\\\\])");
  private static final Set<String> AFTER_IS =
      Set.of("null", "true", "false", "distinct", "unknown");

  private static final Set<String> BEFORE_OPERAND =
      Set.of("is", "not", "and", "or", "select", "where", "on", "having", "when", "then", "else");
  private static final Set<String> AFTER_SELECT =
      Set.of(
          "where", "group", "having", "qualify", "order", "limit", "union", "except", "intersect");
  private static final List<String> IN_CONDITION =
      List.of("=", "<", ">", "is", "in", "like", "between", "not", "and", "or");

  /** The parser takes these for units of time even where they name columns. */
  private static final Set<String> UNITS =
      Set.of(
          "century",
          "decade",
          "year",
          "quarter",
          "month",
          "week",
          "day",
          "hour",
          "minute",
          "second",
          "millisecond",
          "microsecond",
          "nanosecond");

  private final List<Token> tokens;
  private final Query query;
  private final Markers markers;
  private final Dialect dialect;
  private final Set<String> names;
  private final Map<String, Integer> numbers = new HashMap<>();

  /** One marker for each, so that an expression still equals its copy in GROUP BY. */
  private final IdentityHashMap<Value, String> boundTexts = new IdentityHashMap<>();

  /** The positions of each AS that ends a condition within CAST. */
  private final Set<Integer> castTypes = new HashSet<>();

  private int lastNumber;
  private int next;

  /**
   * Starts on a statement.
   *
   * @param names words to take for names, in lower case, whatever else the parser knows them as
   */
  SelectParser(
      List<Token> tokens, Query query, Markers markers, Dialect dialect, Set<String> names) {
    this.tokens = !tokens.isEmpty() && tokens.getFirst().is("from") ? selectFirst(tokens) : tokens;
    this.query = query;
    this.markers = markers;
    this.dialect = dialect;
    this.names = names;
  }

  /** Puts the select list, or a star, before a FROM that starts the statement. */
  private static List<Token> selectFirst(List<Token> tokens) {
    TokenCursor select =
        new TokenCursor(tokens, 0)
            .find(at -> at.is("select") || AFTER_SELECT.contains(at.keyword()));
    int end =
        select.is("select")
            ? select.find(at -> AFTER_SELECT.contains(at.keyword())).index()
            : select.index();
    List<Token> list =
        select.is("select")
            ? tokens.subList(select.index(), end)
            : List.of(new Token(Token.Kind.WORD, "SELECT * ", 0));
    return Stream.of(list, tokens.subList(0, select.index()), tokens.subList(end, tokens.size()))
        .flatMap(List::stream)
        .toList();
  }

  /** Empty for what the parser does not know, or not in time: its look-ahead can be exponential. */
  Optional<Select> select(Deadline time) {
    if (tokens.isEmpty() || tokens.size() > MAX_TOKENS) {
      return Optional.empty();
    }
    CCJSqlParser parser = CCJSqlParserUtil.newParser(text());
    try (Deadline.Alarm _ = time.onStop(() -> parser.interrupted = true)) {
      return parser.Statement() instanceof Select select && !parser.interrupted
          ? Optional.of(select)
          : Optional.empty();
    } catch (ParseException e) {
      return Optional.empty();
    }
  }

  /** Loads the classes that most statements need. */
  static void parseExample() {
    try {
      CCJSqlParserUtil.newParser(
              "SELECT a, sum(b) FROM t JOIN u ON c = d WHERE e IN ('f') GROUP BY 1 ORDER BY 2 LIMIT"
                  + " 1")
          .Statement();
    } catch (ParseException e) {
      throw new IllegalStateException(e);
    }
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    while (next < tokens.size()) {
      Token token = tokens.get(next++);
      // The lexer splits operators and decimals, so what was joined stays joined.
      boolean joined =
          next > 1
              && tokens.get(next - 2).end() == token.start()
              && !(tokens.get(next - 2).canBeName()
                  && token.kind() != Token.Kind.WORD
                  && token.canBeName());
      text.append(joined ? "" : " ").append(respelt(token));
    }
    return text.toString();
  }

  private String respelt(Token token) {
    return switch (token.kind()) {
      case QUOTED_NAME -> markers.name(token) + (peek(0).kind() == Token.Kind.WORD ? " " : "");
      case STRING -> markers.constant(token.text(), text(token));
      case PARAMETER -> " " + written(bound(token.text())) + " ";
      case SYMBOL -> symbol(token);
      case WORD -> word(token);
      case COMMENT -> " ";
    };
  }

  private String symbol(Token token) {
    if ((token.is("-") || token.is("#")) && peek(0).start() == token.end() && take(">")) {
      return " " + Markers.disguised(token.text() + (take(">") ? ">>" : ">")) + " ";
    }
    if (token.is("/") && take("/")) {
      return " " + Markers.disguised("//") + " ";
    }
    return token.is("=") && take("=") ? "=" : token.text();
  }

  private String word(Token token) {
    if (token.is("x") && peek(0).kind() == Token.Kind.STRING && peek(0).start() == token.end()) {
      return markers.constant(
          token.text() + tokens.get(next++).text(), new Value.Blob(new byte[0], 0));
    }
    boolean named =
        names.contains(token.keyword())
            || (UNITS.contains(token.keyword())
                && !peek(-3).is("extract")
                && peek(-2).kind() != Token.Kind.STRING);
    if (markers.clashes(token)
        || (named && !peek(0).is("("))
        || !token.text().chars().allMatch(letter -> letter < 0x80)) {
      return markers.name(token);
    }
    if (token.is("cast") && peek(0).is("(") && castsCondition()) {
      next++;
      return "CAST((";
    }
    if (castTypes.contains(next - 1)) {
      return ") AS";
    }
    if (token.is("not")
        && peek(0).is("null")
        && !BEFORE_OPERAND.contains(peek(-2).keyword())
        && (peek(-2).kind() != Token.Kind.SYMBOL || peek(-2).is(")"))) {
      return "IS NOT";
    }
    if (!dialect.has(Trait.GLOB_INDEXED_BY_AND_IS)) {
      return token.text();
    }
    if (token.is("is") && !AFTER_IS.contains(peek(peek(0).is("not") ? 1 : 0).keyword())) {
      return take("not") ? "IS DISTINCT FROM " : "IS NOT DISTINCT FROM ";
    }
    if (token.is("indexed") && take("by")) {
      next++;
      return "";
    }
    if (token.is("not") && take("indexed")) {
      return "";
    }
    return token.is("glob") && !peek(0).is("(") ? Markers.disguised("GLOB") : token.text();
  }

  /**
   * The parser takes a condition within CAST only in parentheses, so it notes where to close them.
   */
  private boolean castsCondition() {
    TokenCursor start = new TokenCursor(tokens, next + 1);
    TokenCursor as = start.find(at -> at.is("as"));
    return start.find(at -> at.is("as") || IN_CONDITION.stream().anyMatch(at::is)).index()
            < as.index()
        && !start.is("case")
        && castTypes.add(as.index());
  }

  /** Few escapes are read, so a string with another stands for no known text. */
  private Value text(Token string) {
    String text = string.text();
    if (dialect.has(Trait.BACKSLASH_ESCAPES)) {
      return ESCAPE.matcher(text).replaceAll("").contains("\\")
          ? new Value.Blob(new byte[0], 0)
          : new Value.Text(ESCAPE.matcher(string.name()).replaceAll("$1"));
    }
    if (text.startsWith("$")) {
      int tag = text.indexOf('$', 1) + 1;
      return new Value.Text(text.substring(tag, text.length() - tag));
    }
    return text.startsWith("'") ? new Value.Text(string.name()) : new Value.Blob(new byte[0], 0);
  }

  private Value bound(String placeholder) {
    if (!query.named().isEmpty()) {
      return query.named().getOrDefault(placeholder.substring(1), Value.Null.NULL);
    }
    int number =
        placeholder.matches(".\\d+")
            ? Integer.parseInt(placeholder.substring(1))
            : placeholder.equals("?")
                ? lastNumber + 1
                : numbers.computeIfAbsent(placeholder, _ -> lastNumber + 1);
    lastNumber = Math.max(lastNumber, number);
    return query.positional().get(number - 1);
  }

  private String written(Value value) {
    return switch (value) {
      case Value.Text text -> boundTexts.computeIfAbsent(text, _ -> markers.literal(text.value()));
      case Value.Null _, Value.Blob _ -> "NULL";
      case Value.Int _, Value.Real _, Value.Decimal _, Value.Bool _ ->
          value.asText().startsWith("-") ? "(" + value.asText() + ")" : value.asText();
    };
  }

  private Token peek(int ahead) {
    return next + ahead >= 0 && next + ahead < tokens.size()
        ? tokens.get(next + ahead)
        : new Token(Token.Kind.SYMBOL, ";", 0);
  }

  private boolean take(String keyword) {
    boolean found = peek(0).is(keyword);
    next += found ? 1 : 0;
    return found;
  }
}
