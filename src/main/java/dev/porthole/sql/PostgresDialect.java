package dev.porthole.sql;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's SQL. */
final class PostgresDialect implements DialectRules {
  @Override
  public Lexer lexer(String sql) {
    return new PostgresLexer(sql);
  }

  @Override
  public String quote(String name) {
    return Names.quote(name);
  }

  @Override
  public boolean isReserved(String word) {
    return Names.RESERVED.contains(word);
  }

  @Override
  public boolean has(Trait trait) {
    return switch (trait) {
      case INTEGER_DIVISION, SCHEMA_IN_TABLE_NAMES, COLUMN_PRIVILEGES, TABLE_AND_SHOW_STATEMENTS ->
          true;
      case DYNAMIC_TYPING,
          COERCES_TEXT,
          BARE_COLUMNS,
          LIKE_IGNORES_CASE,
          TEXT_DATE_FUNCTIONS,
          QUOTED_NAMES_IGNORE_CASE,
          DOUBLE_QUOTED_STRINGS,
          IMPLICIT_RECURSION,
          GLOB_INDEXED_BY_AND_IS,
          PRAGMAS,
          TRIGGER_BODIES,
          EMBEDDED ->
          false;
    };
  }

  @Override
  public String template(Fragment fragment) {
    return switch (fragment) {
      case PLACEHOLDER -> "$%s";
      case TEXT_ARGUMENT, CAST_TEXT -> "CAST(%s AS text)";
      case CAST_INTEGER -> "CAST(%s AS bigint)";
      case CAST_NUMBER, CAST_AMOUNT -> "CAST(%s AS numeric)";
      case CAST_SINGLE_FLOAT -> "%s::real";
      case CHARACTER -> "chr(%s)";
      case FROM_UNIX_SECONDS -> "to_timestamp(%s)";
      case IS_TEXT, IS_SMALL_TEXT -> "%s IS NOT NULL";
      case IF_TEXT -> "%2$s";
      case IS_NOT_A_NUMBER -> "%s !~ '^ *-?[0-9]+([.][0-9]+)? *$'";
      case BLOB_AS_TEXT -> "convert_from(%s, 'UTF8')";
      case BLOB_LITERAL -> "'\\x%s'";
      case MAY_BE_TEXT_BLOB -> "length(%1$s) <= %2$s AND position(decode('00', 'hex') IN %1$s) = 0";
      case JSON_VALUE -> "%1$s #>> '{%3$s}'";
      case CONCATENATE -> "%s||%s";
      case TRIM_CHARACTERS -> "trim(%s, %s)";
      case DEFAULT_ROW -> "DEFAULT VALUES";
      case ANY_CASE_OPERATOR -> "ILIKE";
      case HAS_DIGIT -> "%s ~ '[0-9]'";
      case IS_NOT_ASCII -> "%s COLLATE \"C\" ~ '[^[:ascii:]]'";
      case IS_NOT_A_DATE -> "FALSE";
      case LIKE_ANY_CASE -> "CAST(%s AS text) ILIKE %s";
      case LIKE_ANY_ASCII_CASE -> "%s COLLATE \"C\" ILIKE %s";
      case CONTAINS -> "strpos(%s COLLATE \"C\", %s) > 0";
      case EQUALS_NUMBER, LARGE_EQUALS_NUMBER -> "%s = %s";
      case DEFAULT_SCHEMA -> "public";
      case DEFINITION_TABLES -> "";
      case DATE_ARITHMETIC -> "a cast to date";
    };
  }

  @Override
  public TypeFamily family(String type) {
    String bare = type.indexOf('(') < 0 ? type : type.replaceFirst("\\(.*\\)", "");
    return switch (bare) {
      case "smallint", "integer", "bigint", "double precision", "numeric" -> TypeFamily.NUMBER;
      case "real" -> TypeFamily.SINGLE_FLOAT;
      case "text", "citext", "character", "character varying", "bpchar" -> TypeFamily.TEXT;
      case "boolean" -> TypeFamily.BOOLEAN;
      case "bytea", "bytea[]" -> TypeFamily.BINARY;
      case "uuid" -> TypeFamily.UUID;
      case String _ when bare.endsWith("[]") || bare.endsWith("range") -> TypeFamily.COLLECTION;
      default ->
          bare.equals("date") || bare.endsWith(" time zone")
              ? TypeFamily.TEMPORAL
              : TypeFamily.OTHER;
    };
  }

  /** PostgreSQL's lexical rules, with {@code standard_conforming_strings} on. */
  private static final class PostgresLexer extends Lexer {
    /** Before version 15 a number needs no space after it, so {@code 1e1e'x'} ends in a string. */
    private static final Pattern REST_OF_NUMBER =
        Pattern.compile("\\d*+(\\.(?!\\.)\\d*+)?+([eE][-+]?\\d++)?+");

    private static final Pattern PLACEHOLDER_NAME =
        Pattern.compile("[a-zA-Z_\\P{ASCII}][\\w$\\P{ASCII}]*+(?!')");

    PostgresLexer(String sql) {
      super(sql);
    }

    @Override
    Token.@Nullable Kind scan() {
      if (take("--")) {
        skipWhile(c -> !isLineBreak(c));
        return Token.Kind.COMMENT;
      }
      if (take("/*")) {
        nestedComment();
        return Token.Kind.COMMENT;
      }
      if (take("E'") || take("e'")) {
        escapedString();
        return Token.Kind.STRING;
      }
      char first = sql.charAt(position++);
      if (isSpace(first) || (first == '\ufeff' && position == 1)) {
        return null;
      }
      if (first == '\'' || first == '"') {
        skipQuoted(String.valueOf(first));
        return first == '"' ? Token.Kind.QUOTED_NAME : Token.Kind.STRING;
      }
      if (first == '$') {
        return dollar();
      }
      if (first == ':') {
        return colon();
      }
      if (!isWordPart(first)) {
        return Token.Kind.SYMBOL;
      }
      if (isDigit(first)) {
        take(REST_OF_NUMBER);
      } else {
        skipWhile(Lexer::isWordPart);
      }
      return Token.Kind.WORD;
    }

    private boolean take(Pattern pattern) {
      Matcher matcher = pattern.matcher(sql).region(position, sql.length());
      boolean found = matcher.lookingAt();
      if (found) {
        position = matcher.end();
      }
      return found;
    }

    /** {@code :name} is Porthole's own placeholder; a cast and {@code a[low:high]} are not. */
    private Token.Kind colon() {
      boolean afterOperand =
          position > 1
              && (isWordPart(sql.charAt(position - 2))
                  || ")]'\":".indexOf(sql.charAt(position - 2)) >= 0);
      return !afterOperand && take(PLACEHOLDER_NAME) ? Token.Kind.PARAMETER : Token.Kind.SYMBOL;
    }

    private void nestedComment() {
      for (int depth = 1; depth > 0 && position < sql.length(); ) {
        if (take("/*")) {
          depth++;
        } else if (take("*/")) {
          depth--;
        } else {
          position++;
        }
      }
    }

    private void escapedString() {
      while (position < sql.length()) {
        if (take("\\")) {
          position = Math.min(position + 1, sql.length());
        } else if (!take("''") && sql.charAt(position++) == '\'' && !continues()) {
          return;
        }
      }
    }

    /** A string goes on at a quote on a later line, and its backslashes go on escaping. */
    private boolean continues() {
      int end = position;
      skipWhile(Lexer::isSpace);
      while (take("--")) {
        skipWhile(c -> !isLineBreak(c));
        skipWhile(Lexer::isSpace);
      }
      if (sql.substring(end, position).chars().anyMatch(PostgresLexer::isLineBreak) && take("'")) {
        return true;
      }
      position = end;
      return false;
    }

    private static boolean isLineBreak(int c) {
      return c == '\n' || c == '\r';
    }

    private Token.Kind dollar() {
      int afterSign = position;
      skipWhile(Lexer::isDigit);
      if (position > afterSign) {
        return Token.Kind.PARAMETER;
      }
      skipWhile(c -> c != '$' && isWordPart(c));
      if (!take("$")) {
        position = afterSign;
        return Token.Kind.SYMBOL;
      }
      skipPast(sql.substring(afterSign - 1, position));
      return Token.Kind.STRING;
    }
  }
}
