package dev.porthole.sql;

/** One dialect's syntax and semantics. Nothing has a default, so none is inherited by mistake. */
interface DialectRules {
  Lexer lexer(String sql);

  /** Quotes and escapes an identifier. */
  String quote(String name);

  /** Whether a word, in lower case, needs quotes to be a name. */
  boolean isReserved(String word);

  /** See {@link Dialect#kindOf}. */
  Statement.Kind kindOf(String verb);

  boolean has(Trait trait);

  /** A pattern for {@link String#formatted}. */
  String template(Fragment fragment);

  /** For a type's name as the catalog gives it, in lower case. */
  TypeFamily family(String type);
}
