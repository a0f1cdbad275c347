package dev.porthole.sql;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** DuckDB's SQL. */
final class DuckDbDialect implements DialectRules {
  private static final Set<String> ALSO_RESERVED =
      Set.of(
          """
          anti asof at by columns describe generated glob lambda map pivot pivot_longer pivot_wider \
          positional qualify semi show struct summarize try_cast tuple unpack unpivot\
          """
              .split(" ", -1));

  @Override
  public Lexer lexer(String sql) {
    return new DuckDbLexer(sql);
  }

  @Override
  public String quote(String name) {
    return Names.quote(name);
  }

  @Override
  public boolean isReserved(String word) {
    return Names.RESERVED.contains(word) || ALSO_RESERVED.contains(word);
  }

  @Override
  public Statement.Kind kindOf(String verb) {
    return Set.of("table", "show", "(").contains(verb)
        ? Statement.Kind.READ
        : Statement.Kind.UNKNOWN;
  }

  @Override
  public boolean has(Trait trait) {
    return switch (trait) {
      case QUOTED_NAMES_IGNORE_CASE, SCHEMA_IN_TABLE_NAMES, FROM_FIRST_AND_DESCRIBE -> true;
      case DYNAMIC_TYPING,
          COERCES_TEXT,
          INTEGER_DIVISION,
          BARE_COLUMNS,
          ROW_OF_EXTREME,
          CASE_INSENSITIVE_COLLATIONS,
          BACKSLASH_ESCAPES,
          LIKE_IGNORES_CASE,
          TEXT_DATE_FUNCTIONS,
          DOUBLE_QUOTED_STRINGS,
          IMPLICIT_RECURSION,
          COLUMN_PRIVILEGES,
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
      // A bare numeric has three decimal places.
      case CAST_NUMBER, CAST_AMOUNT -> "CAST(%s AS double)";
      case CAST_SINGLE_FLOAT -> "%s::real";
      case CHARACTER -> "chr(%s)";
      case FROM_UNIX_SECONDS -> "to_timestamp(%s)";
      case IS_TEXT, IS_SMALL_TEXT -> "%s IS NOT NULL";
      case IF_TEXT -> "%2$s";
      case IS_NOT_A_NUMBER -> "NOT regexp_matches(%s, '^ *-?[0-9]+([.][0-9]+)? *$')";
      case BLOB_AS_TEXT -> "decode(%s)";
      case BLOB_LITERAL -> "unhex('%s')";
      case MAY_BE_TEXT_BLOB ->
          "octet_length(%1$s) <= %2$s AND strpos(CAST(%1$s AS text), '\\x00') = 0";
      case JSON_VALUE -> "%s ->> '$.%s'";
      case CONCATENATE -> "%s||%s";
      case TRIM_CHARACTERS -> "trim(%s, %s)";
      case TRIM_LEADING_ZEROS -> "ltrim(%s, '0')";
      case IS_PADDED -> "' ' IN (substr(%1$s, 1, 1), substr(%1$s, length(%1$s)))";
      case NULLS_LAST -> "Add NULLS LAST";
      case DROP_INDEX -> "DROP INDEX %s";
      case DEFAULT_ROW -> "DEFAULT VALUES";
      case ANY_CASE_OPERATOR -> "ILIKE";
      case HAS_DIGIT -> "regexp_matches(%s, '[0-9]')";
      case IS_NOT_ASCII -> "strlen(%1$s) <> length(%1$s)";
      case IS_NOT_A_DATE -> "FALSE";
      case LIKE_ANY_CASE -> "CAST(%s AS text) ILIKE %s";
      case LIKE_ANY_ASCII_CASE -> "%s ILIKE %s";
      case CONTAINS -> "strpos(%s, %s) > 0";
      case EQUALS_NUMBER, LARGE_EQUALS_NUMBER -> "CAST(%s AS double) = %s";
      case DEFAULT_SCHEMA -> "main";
      case DEFINITION_TABLES -> "duckdb_columns()";
      case DATE_ARITHMETIC -> "strptime() or a cast to date";
    };
  }

  @Override
  public TypeFamily family(String type) {
    return switch (type) {
      case String _ when type.endsWith("]") || type.matches("(?s)(struct|map|union|tuple)\\(.*") ->
          TypeFamily.COLLECTION;
      case String _
          when type.matches("u?(tiny|small|big|huge)int|u?integer|double|bignum|decimal.*") ->
          TypeFamily.NUMBER;
      case String _ when type.startsWith("time") || type.equals("date") -> TypeFamily.TEMPORAL;
      case "float" -> TypeFamily.SINGLE_FLOAT;
      case "varchar" -> TypeFamily.TEXT;
      case "boolean" -> TypeFamily.BOOLEAN;
      case "blob" -> TypeFamily.BINARY;
      case "uuid" -> TypeFamily.UUID;
      default -> TypeFamily.OTHER;
    };
  }

  /** PostgreSQL's rules, with backquotes and the placeholders {@code ?} and {@code $name}. */
  private static final class DuckDbLexer extends PostgresLexer {
    DuckDbLexer(String sql) {
      super(sql);
    }

    @Override
    Token.@Nullable Kind scan() {
      if (take("`")) {
        skipQuoted("`");
        return Token.Kind.QUOTED_NAME;
      }
      if (take("?")) {
        skipWhile(Lexer::isDigit);
        return Token.Kind.PARAMETER;
      }
      Token.Kind kind = super.scan();
      if (kind != Token.Kind.SYMBOL || sql.charAt(position - 1) != '$') {
        return kind;
      }
      skipWhile(Lexer::isWordPart);
      return Token.Kind.PARAMETER;
    }
  }
}
