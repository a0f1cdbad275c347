package dev.porthole.sql;

/** A piece of SQL that Porthole writes. The arguments are SQL too, in the order of each comment. */
public enum Fragment {
  /** For a bound value's number, from 1. It must name the number, as one may occur many times. */
  PLACEHOLDER,
  /** A value as an argument of a text function, with a cast only if that is needed. */
  TEXT_ARGUMENT,
  CAST_TEXT,
  CAST_INTEGER,
  CAST_NUMBER,
  /** The cast to suggest for an amount with a fraction. */
  CAST_AMOUNT,
  /** A literal, to be compared with a {@link TypeFamily#SINGLE_FLOAT}. */
  CAST_SINGLE_FLOAT,
  /** For a code point. */
  CHARACTER,
  FROM_UNIX_SECONDS,
  /** The text whose UTF-8 bytes a BLOB holds. */
  BLOB_AS_TEXT,
  /** For bytes in hex digits. */
  BLOB_LITERAL,
  /** A JSON document, and a path of keys: joined by dots, then joined by commas. */
  JSON_VALUE,
  CONCATENATE,
  /** A text, and the characters to take off both ends. */
  TRIM_CHARACTERS,
  TRIM_LEADING_ZEROS,
  /** Whether a text starts or ends with a space. */
  IS_PADDED,
  /** What follows the table in an INSERT that names no column. */
  DEFAULT_ROW,

  /** An index, and its table. */
  DROP_INDEX,
  /** Whether a value, of a column that can hold text, is text. It does not load the value. */
  IS_TEXT,
  /** The same, and quicker where values are small. */
  IS_SMALL_TEXT,
  /** A value, and what to use for it where it is text. */
  IF_TEXT,
  /** Whether a value is text that is not wholly a number. */
  IS_NOT_A_NUMBER,
  /** Whether a value is a BLOB with no NUL and of at most so many bytes. */
  MAY_BE_TEXT_BLOB,
  HAS_DIGIT,
  IS_NOT_ASCII,
  /** Whether date functions cannot read a value, given with any modifiers after commas. */
  IS_NOT_A_DATE,
  /** A value and a pattern, in any letter case. */
  LIKE_ANY_CASE,
  /** The operator of that test. */
  ANY_CASE_OPERATOR,
  /** Like {@link #LIKE_ANY_CASE} for ASCII letters alone, whatever the database's language. */
  LIKE_ANY_ASCII_CASE,
  /** Whether a text holds a part, exactly. */
  CONTAINS,
  /** A value that may be of any type, and a number. */
  EQUALS_NUMBER,
  /** The same, without loading a large BLOB. */
  LARGE_EQUALS_NUMBER,
  /** The schema that an unqualified name is usually in. */
  DEFAULT_SCHEMA,
  /** In words: where definitions can be queried, or nothing. */
  DEFINITION_TABLES,
  /** In words: how to do arithmetic on dates that are stored as text. */
  DATE_ARITHMETIC,
  /** In words: how to sort NULL after every value. */
  NULLS_LAST
}
