package dev.porthole.sql;

import java.util.Set;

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
  public Statement.Kind kindOf(String verb) {
    return Set.of("table", "show", "(").contains(verb)
        ? Statement.Kind.READ
        : Statement.Kind.UNKNOWN;
  }

  @Override
  public boolean has(Trait trait) {
    return switch (trait) {
      case INTEGER_DIVISION, SCHEMA_IN_TABLE_NAMES, COLUMN_PRIVILEGES -> true;
      case DYNAMIC_TYPING,
          COERCES_TEXT,
          BARE_COLUMNS,
          ROW_OF_EXTREME,
          CASE_INSENSITIVE_COLLATIONS,
          BACKSLASH_ESCAPES,
          LIKE_IGNORES_CASE,
          TEXT_DATE_FUNCTIONS,
          QUOTED_NAMES_IGNORE_CASE,
          DOUBLE_QUOTED_STRINGS,
          IMPLICIT_RECURSION,
          GLOB_INDEXED_BY_AND_IS,
          PRAGMAS,
          TRIGGER_BODIES,
          FROM_FIRST_AND_DESCRIBE,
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
      case TRIM_LEADING_ZEROS -> "ltrim(%s, '0')";
      case IS_PADDED -> "' ' IN (substr(%1$s, 1, 1), substr(%1$s, length(%1$s)))";
      case NULLS_LAST -> "Add NULLS LAST";
      case DROP_INDEX -> "DROP INDEX %s";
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
}
