package dev.porthole.sql;

import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The SQL of MySQL and MariaDB, without ANSI_QUOTES and NO_BACKSLASH_ESCAPES. */
final class MySqlDialect implements DialectRules {
  /** Beyond the common ones, those of either server that could well name a table or a column. */
  private static final Set<String> ALSO_RESERVED =
      Set.of(
          """
          accessible before bigint blob by call cascade change char character condition continue convert cube \
          cume_dist cursor database databases day_hour day_minute day_second dec decimal declare delayed dense_rank \
          describe deterministic distinctrow div double dual each elseif empty enclosed escaped exit explain external \
          first_value float force fulltext function general generated get grouping groups high_priority hour_minute \
          hour_second if ignore infile inout int int1 int2 int3 int4 int8 integer interval iterate json_table key keys \
          kill lag last_value lead leave library linear lines load lock long longblob longtext loop low_priority manual \
          match maxvalue mediumblob mediumint mediumtext minute_second mod modifies nth_value ntile numeric of optimize \
          option optionally out outfile over page_checksum parallel partition percent_rank precision procedure purge \
          qualify range rank read reads real recursive regexp release rename repeat replace require resignal restrict \
          return revoke rlike row row_number rows schema schemas sensitive separator show signal slow smallint spatial \
          specific sql sqlstate ssl starting stored straight_join system terminated tinyblob tinyint tinytext trigger \
          undo unlock unsigned usage use utc_date utc_time utc_timestamp varbinary varchar varying vector virtual while \
          write xor year_month zerofill\
          """
              .split(" ", -1));

  private static final Set<String> CONTROL =
      Set.of(
          """
          binlog cache change check checksum clone flush handler kill optimize purge rename repair restart shutdown \
          stop uninstall unlock use xa\
          """
              .split(" ", -1));

  private static final String EXACT_TEXT = "CONVERT(%1$s USING utf8mb4) COLLATE utf8mb4_bin";

  @Override
  public Lexer lexer(String sql) {
    return new MySqlLexer(sql);
  }

  @Override
  public String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  @Override
  public boolean isReserved(String word) {
    return Names.RESERVED.contains(word) || ALSO_RESERVED.contains(word) || word.startsWith("_");
  }

  @Override
  public Statement.Kind kindOf(String verb) {
    return Set.of("table", "show", "(", "describe", "desc").contains(verb)
        ? Statement.Kind.READ
        : CONTROL.contains(verb) ? Statement.Kind.CONTROL : Statement.Kind.UNKNOWN;
  }

  @Override
  public boolean has(Trait trait) {
    return switch (trait) {
      case COERCES_TEXT,
          BARE_COLUMNS,
          CASE_INSENSITIVE_COLLATIONS,
          QUOTED_NAMES_IGNORE_CASE,
          BACKSLASH_ESCAPES,
          COLUMN_PRIVILEGES ->
          true;
      case DYNAMIC_TYPING,
          INTEGER_DIVISION,
          ROW_OF_EXTREME,
          LIKE_IGNORES_CASE,
          TEXT_DATE_FUNCTIONS,
          DOUBLE_QUOTED_STRINGS,
          IMPLICIT_RECURSION,
          SCHEMA_IN_TABLE_NAMES,
          GLOB_INDEXED_BY_AND_IS,
          FROM_FIRST_AND_DESCRIBE,
          PRAGMAS,
          TRIGGER_BODIES,
          EMBEDDED ->
          false;
    };
  }

  @Override
  public String template(Fragment fragment) {
    return switch (fragment) {
      case PLACEHOLDER -> "?%s";
      case TEXT_ARGUMENT, CAST_TEXT -> "(" + EXACT_TEXT + ")";
      case CAST_INTEGER -> "CAST(%s AS SIGNED)";
      case CAST_NUMBER -> "CAST(%s AS DOUBLE)";
      case CAST_AMOUNT -> "CAST(%s AS DECIMAL(30, 6))";
      case CAST_SINGLE_FLOAT -> "CAST(%s AS FLOAT)";
      case CHARACTER -> "CHAR(%s USING utf32)";
      case FROM_UNIX_SECONDS -> "from_unixtime(%s)";
      case IS_TEXT, IS_SMALL_TEXT -> "%s IS NOT NULL";
      case IF_TEXT -> "%2$s";
      case IS_NOT_A_NUMBER ->
          "%s NOT REGEXP '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$'";
      case IS_PADDED -> "(%1$s LIKE ' %%' OR %1$s LIKE '%% ')";
      case BLOB_AS_TEXT -> "CONVERT(%s USING utf8mb4)";
      case BLOB_LITERAL -> "x'%s'";
      case MAY_BE_TEXT_BLOB -> "length(%1$s) <= %2$s AND locate(x'00', %1$s) = 0";
      case JSON_VALUE -> "json_unquote(json_extract(%s, '$.%s'))";
      case CONCATENATE -> "concat(%s, %s)";
      case TRIM_CHARACTERS -> "regexp_replace(%1$s, concat('^[', %2$s, ']+|[', %2$s, ']+$'), '')";
      case TRIM_LEADING_ZEROS -> "trim(LEADING '0' FROM %s)";
      case DROP_INDEX -> "DROP INDEX %s ON %s";
      case DEFAULT_ROW -> "() VALUES ()";
      case ANY_CASE_OPERATOR -> "lower(column) LIKE";
      case HAS_DIGIT -> "%s REGEXP '[0-9]'";
      case IS_NOT_ASCII -> "length(%1$s) <> char_length(%1$s)";
      case IS_NOT_A_DATE -> "FALSE";
      case LIKE_ANY_CASE, LIKE_ANY_ASCII_CASE -> "lower(" + EXACT_TEXT + ") LIKE lower(%2$s)";
      case CONTAINS -> "instr(" + EXACT_TEXT + ", %2$s) > 0";
      case EQUALS_NUMBER, LARGE_EQUALS_NUMBER -> "%s = %s";
      case DEFAULT_SCHEMA -> "";
      case DEFINITION_TABLES -> "SHOW CREATE TABLE";
      case DATE_ARITHMETIC -> "datediff() or timestampdiff()";
      case NULLS_LAST -> "Sort by IS NULL first";
    };
  }

  @Override
  public TypeFamily family(String type) {
    return switch (type.replaceFirst("(?s)[( ].*", "")) {
      case "tinyint",
          "smallint",
          "mediumint",
          "int",
          "bigint",
          "decimal",
          "double",
          "bit",
          "year" ->
          TypeFamily.NUMBER;
      case "float" -> TypeFamily.SINGLE_FLOAT;
      case "date", "datetime", "timestamp", "time" -> TypeFamily.TEMPORAL;
      case "uuid" -> TypeFamily.UUID;
      case String name when name.matches("\\w*(char|text)|enum|set") -> TypeFamily.TEXT;
      case String name
          when name.matches("\\w*(binary|blob|point|linestring|polygon)|geom\\w*|vector") ->
          TypeFamily.BINARY;
      default -> TypeFamily.OTHER;
    };
  }

  private static final class MySqlLexer extends Lexer {
    /** The server ends such a number at its last digit, so {@code 1.0into} is two tokens. */
    private static final Pattern FRACTION =
        Pattern.compile("(?:\\d++\\.\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?+|\\d++[eE][-+]?\\d++");

    MySqlLexer(String sql) {
      super(sql);
    }

    @Override
    Token.@Nullable Kind scan() {
      // 1--1 is a subtraction.
      if (take("#") || (isControlOrSpace(position + 2) && take("--"))) {
        skipWhile(c -> c != '\n');
        return Token.Kind.COMMENT;
      }
      if (take("/*")) {
        skipPast("*/");
        return Token.Kind.COMMENT;
      }
      if (take(FRACTION)) {
        return Token.Kind.WORD;
      }
      char first = sql.charAt(position++);
      if (isSpace(first) || (first == '\ufeff' && position == 1)) {
        return null;
      }
      if (first == '`') {
        skipQuoted("`");
        return Token.Kind.QUOTED_NAME;
      }
      if (first == '\'' || first == '"') {
        string(String.valueOf(first));
        return Token.Kind.STRING;
      }
      if (first == '?'
          || (first == ':'
              && !sql.startsWith("::", position - 2)
              && position < sql.length()
              && isWordPart(sql.charAt(position)))) {
        skipWhile(first == '?' ? Lexer::isDigit : Lexer::isWordPart);
        return Token.Kind.PARAMETER;
      }
      if (first == '@') {
        take("@");
        skipWhile(c -> isWordPart(c) || c == '.');
      } else if (isWordPart(first)) {
        skipWhile(Lexer::isWordPart);
      } else {
        return Token.Kind.SYMBOL;
      }
      return Token.Kind.WORD;
    }

    private boolean isControlOrSpace(int at) {
      return at >= sql.length() || sql.charAt(at) <= ' ' || sql.charAt(at) == 0x7f;
    }

    private void string(String quote) {
      while (position < sql.length()) {
        if (take("\\")) {
          position = Math.min(position + 1, sql.length());
        } else if (!take(quote + quote) && sql.startsWith(quote, position++)) {
          return;
        }
      }
    }
  }
}
