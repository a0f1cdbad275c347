package dev.porthole.sql;

/** A way in which dialects differ. Each says of every one whether it has it. */
public enum Trait {
  /** Any column can hold any value. */
  DYNAMIC_TYPING,
  /** Arithmetic and casts read text as a number, and never fail on it. */
  COERCES_TEXT,
  /** An integer divided by an integer is an integer. */
  INTEGER_DIVISION,
  /** A column may be selected though it is neither grouped nor aggregated. */
  BARE_COLUMNS,
  /** Beside a single min() or max(), such a column comes from the row that has that value. */
  ROW_OF_EXTREME,
  /** Text is compared without regard to case, unless its column names a collation. */
  CASE_INSENSITIVE_COLLATIONS,
  /** A string is in single or double quotes, and a backslash escapes the next character. */
  BACKSLASH_ESCAPES,
  LIKE_IGNORES_CASE,
  /** Date functions take text, move an offset to UTC, and give NULL for what they cannot read. */
  TEXT_DATE_FUNCTIONS,
  QUOTED_NAMES_IGNORE_CASE,
  /** A double-quoted name that matches no column is a string. */
  DOUBLE_QUOTED_STRINGS,
  /** A WITH query can name itself without RECURSIVE. */
  IMPLICIT_RECURSION,
  /** A table's name in the catalog may start with its schema and a dot. */
  SCHEMA_IN_TABLE_NAMES,
  /** A role may be granted some columns only, and is then refused {@code *}. */
  COLUMN_PRIVILEGES,
  /** GLOB, INDEXED BY, and IS between any two values. */
  GLOB_INDEXED_BY_AND_IS,

  /** A statement that reads may start with FROM, DESCRIBE, SUMMARIZE, PIVOT or UNPIVOT. */
  FROM_FIRST_AND_DESCRIBE,
  PRAGMAS,
  /** CREATE TRIGGER holds statements, with their semicolons. */
  TRIGGER_BODIES,
  /** Queries run on the calling thread. */
  EMBEDDED
}
