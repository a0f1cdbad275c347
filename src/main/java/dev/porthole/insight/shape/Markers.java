package dev.porthole.insight.shape;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import dev.porthole.sql.Trait;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a query's names, strings and tables by plain words, and restores them. The parser thus
 * never meets a dialect's own quoting, and a table can be exchanged for its sample wherever it
 * occurs.
 */
public final class Markers {
  private static final String PREFIX = "porthole_";
  private static final Pattern MARKER =
      Pattern.compile("'?porthole_(\\d+)_'?|\\b(?:RLIKE|DIV)\\b|\\|\\| 'porthole[-#>]+' \\|\\|");
  private static final int MAX_SQL_LENGTH = 200_000;

  private sealed interface Piece {}

  private record Name(Token token) implements Piece {}

  /** One that is not bound stands in the query itself, and is sent as it was written there. */
  private record Literal(String sql, Value value, boolean bound) implements Piece {}

  private record TableReference(Table table) implements Piece {}

  /** Text that may hold further markers. */
  private record NestedSql(String text) implements Piece {}

  private final Dialect dialect;
  private final List<Piece> pieces = new ArrayList<>();
  private final Set<String> texts = new HashSet<>();

  Markers(Dialect dialect) {
    this.dialect = dialect;
  }

  /** A text that {@link #query} will bind, and {@link #restore} will show as a literal. */
  public String literal(String text) {
    return "'" + mark(new Literal(Names.literal(text), new Value.Text(text), true)) + "'";
  }

  /** The same for bytes. */
  public String literal(byte[] bytes) {
    String sql = dialect.sql(Fragment.BLOB_LITERAL, HexFormat.of().formatHex(bytes));
    return "'" + mark(new Literal(sql, new Value.Blob(bytes, bytes.length), true)) + "'";
  }

  /** The same for a column's name. */
  public String identifier(String name) {
    String spelt = dialect.spell(name);
    return name(new Token(spelt.equals(name) ? Token.Kind.WORD : Token.Kind.QUOTED_NAME, spelt, 0));
  }

  /** The same for a table. */
  public String table(Table table) {
    return mark(new TableReference(table));
  }

  public Dialect dialect() {
    return dialect;
  }

  /** Whether the query itself spells out this text. */
  public boolean mentions(String text) {
    return texts.contains(text);
  }

  /** SQL to be shown. */
  public String restore(String text) {
    return restore(text, Map.of());
  }

  /** The same with other SQL in the place of some tables, given by name. */
  public String restore(String text, Map<String, String> tables) {
    StringBuilder sql = new StringBuilder();
    expand(text, tables, Literal::sql, sql);
    return sql.toString();
  }

  /** The same as a query to run, with its texts bound. */
  public Query query(String text, Map<String, String> tables) {
    List<Value> values = new ArrayList<>();
    var placeholders = new IdentityHashMap<Literal, String>();
    Function<Literal, String> bind =
        literal -> {
          values.add(literal.value());
          return " " + dialect.placeholder(values.size()) + " ";
        };
    StringBuilder sql = new StringBuilder();
    expand(text, tables, literal -> placeholders.computeIfAbsent(literal, bind), sql);
    return new Query(sql.toString(), values, Map.of());
  }

  private void expand(
      String text, Map<String, String> tables, Function<Literal, String> bind, StringBuilder sql) {
    // Each CTE is written out wherever it is used, and a chain of them can double at every link.
    if (sql.length() > MAX_SQL_LENGTH) {
      throw Failure.tooLarge("the query is too large to examine.");
    }
    int done = 0;
    for (Matcher marker = MARKER.matcher(text); marker.find(); done = marker.end()) {
      sql.append(text, done, marker.start());
      switch (piece(marker)) {
        case null ->
            sql.append(
                isOwnOperator(marker.group())
                    ? marker.group()
                    : marker
                        .group()
                        .replace("RLIKE", "GLOB")
                        .replace("DIV", "//")
                        .replaceAll("[|' ]|porthole", ""));
        case Name name -> sql.append(name.token().text());
        case Literal literal -> sql.append(literal.bound() ? bind.apply(literal) : literal.sql());
        case TableReference stored ->
            sql.append(tables.getOrDefault(stored.table().name(), stored.table().sqlName()));
        case NestedSql nested -> expand(nested.text(), tables, bind, sql);
      }
    }
    sql.append(text, done, text.length());
  }

  /** Whether a bare word would be mistaken for one of these. */
  boolean clashes(Token word) {
    return word.keyword().contains(PREFIX)
        || ((word.is("rlike") || word.is("div")) && !isOwnOperator(word.text()));
  }

  /** In a dialect that reserves RLIKE or DIV, the word stands for itself. */
  private boolean isOwnOperator(String word) {
    return word.matches("\\w+") && !dialect.spell(Names.fold(word)).equals(Names.fold(word));
  }

  /**
   * An operator that binds alike, for one that the parser lacks or gets wrong: it does not know
   * GLOB, takes // for a comment, and lets a JSON arrow swallow the rest of the condition.
   */
  static String disguised(String operator) {
    return switch (operator) {
      case "GLOB" -> "RLIKE";
      case "//" -> "DIV";
      default -> "|| 'porthole" + operator + "' ||";
    };
  }

  /** Whether this is the middle of a disguised JSON arrow. */
  static boolean isArrow(String sql) {
    return sql.matches("'porthole[-#>]+'");
  }

  String name(Token token) {
    return mark(new Name(token));
  }

  String constant(String sql, Value value) {
    return "'" + mark(new Literal(sql, value, false)) + "'";
  }

  String nest(String text) {
    return mark(new NestedSql(text));
  }

  /** Notes a value as one that the query spells out. */
  Value mentioned(Value value) {
    texts.add(value.asText());
    return value;
  }

  /** The value behind the marker of a constant. */
  Optional<Value> value(String marker) {
    return piece(marker) instanceof Literal literal
        ? Optional.of(mentioned(literal.value()))
        : Optional.empty();
  }

  /** The text of a name in double quotes, where that is a string if no column has it. */
  Optional<String> doubleQuoted(String identifier) {
    return dialect.has(Trait.DOUBLE_QUOTED_STRINGS)
            && piece(identifier) instanceof Name name
            && name.token().text().startsWith("\"")
        ? Optional.of(name.token().name())
        : Optional.empty();
  }

  /** An identifier in the form in which the engine compares it. */
  String key(String identifier) {
    return switch (piece(identifier)) {
      case Name(Token token) when token.kind() == Token.Kind.QUOTED_NAME ->
          catalogKey(token.name());
      case Name(Token token) -> Names.fold(token.text());
      case Literal literal -> catalogKey(literal.value().asText());
      case null, default -> Names.fold(identifier);
    };
  }

  /** The same for a name as the catalog gives it. */
  String catalogKey(String name) {
    return dialect.has(Trait.QUOTED_NAMES_IGNORE_CASE) ? Names.fold(name) : name;
  }

  private String mark(Piece piece) {
    pieces.add(piece);
    return PREFIX + (pieces.size() - 1) + "_";
  }

  private @Nullable Piece piece(String word) {
    Matcher marker = MARKER.matcher(word);
    return marker.matches() ? piece(marker) : null;
  }

  private @Nullable Piece piece(Matcher marker) {
    return marker.group(1) == null ? null : pieces.get(Integer.parseInt(marker.group(1)));
  }
}
