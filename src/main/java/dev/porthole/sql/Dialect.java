package dev.porthole.sql;

import static java.util.stream.Collectors.joining;

import dev.porthole.text.Wording;
import java.util.Collection;
import java.util.List;

/** An engine's way of writing SQL. Shared code asks it, and never tests which one it is. */
public enum Dialect {
  SQLITE("SQLite", new SqliteDialect()),
  POSTGRES("PostgreSQL", new PostgresDialect()),
  DUCKDB("DuckDB", new DuckDbDialect()),
  MYSQL("MySQL", new MySqlDialect());

  private final String product;

  @SuppressWarnings("ImmutableEnumChecker") // The rules have no state.
  private final DialectRules rules;

  Dialect(String product, DialectRules rules) {
    this.product = product;
    this.rules = rules;
  }

  /** The engine's name, for messages. */
  public String product() {
    return product;
  }

  /** Every token, comments included. */
  public List<Token> tokensAndComments(String sql) {
    return rules.lexer(sql).tokens();
  }

  /** The tokens that the engine acts on. */
  public List<Token> tokens(String sql) {
    List<Token> tokens = tokensAndComments(sql);
    tokens.removeIf(token -> token.kind() == Token.Kind.COMMENT);
    return tokens;
  }

  /** The start of a statement on one line, with no comments and with its strings left out. */
  public String withoutStrings(String sql, int maxChars) {
    StringBuilder text = new StringBuilder();
    int end = 0;
    for (Token token : tokens(sql)) {
      text.append(token.start() > end && end > 0 ? " " : "")
          .append(token.kind() == Token.Kind.STRING ? "'…'" : token.text());
      end = token.end();
    }
    return Wording.excerpt(text.toString(), maxChars);
  }

  /** What a statement does whose verb, in lower case, is not one that all dialects have. */
  Statement.Kind kindOf(String verb) {
    return rules.kindOf(verb);
  }

  public boolean has(Trait trait) {
    return rules.has(trait);
  }

  public String sql(Fragment fragment, String... arguments) {
    return String.format(rules.template(fragment), (Object[]) arguments);
  }

  public TypeFamily family(String type) {
    return rules.family(Names.fold(type));
  }

  /** The placeholder of a bound value, counted from 1. */
  public String placeholder(int number) {
    return sql(Fragment.PLACEHOLDER, Integer.toString(number));
  }

  public String quote(String name) {
    return rules.quote(name);
  }

  /** Quoted names with commas between them. */
  public String quoteAll(Collection<String> names) {
    return names.stream().map(this::quote).collect(joining(", "));
  }

  /** A name as a query would spell it: bare where that works, otherwise quoted. */
  public String spell(String name) {
    boolean keepsCase = has(Trait.QUOTED_NAMES_IGNORE_CASE) || name.equals(Names.fold(name));
    return keepsCase && Names.isPlain(name) && !rules.isReserved(Names.fold(name))
        ? name
        : quote(name);
  }

  /** Names so spelt, in parentheses. */
  public String list(List<String> names) {
    return names.stream().map(this::spell).collect(joining(", ", "(", ")"));
  }
}
