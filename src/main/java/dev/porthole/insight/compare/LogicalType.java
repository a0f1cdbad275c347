package dev.porthole.insight.compare;

import dev.porthole.database.schema.Column;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Trait;
import dev.porthole.sql.TypeFamily;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a column's type means, apart from its engine's name for it and its size. */
enum LogicalType {
  INTEGER,
  DECIMAL,
  FLOAT,
  SINGLE_FLOAT,
  BOOLEAN,
  TEXT,
  /** {@code char(n)}, whose trailing spaces mean nothing. */
  PADDED_TEXT,
  DATE,
  TIME,
  TIMESTAMP,
  BINARY,
  UUID,
  JSON,
  COLLECTION,
  UNDECLARED,
  OTHER;

  private static final Pattern DOMAIN = Pattern.compile("(?s)DOMAIN \\((.*?)(?: CHECK .*)?\\)");

  static LogicalType of(Column column, Dialect dialect) {
    for (String trait : column.traits()) {
      Matcher domain = DOMAIN.matcher(trait);
      if (domain.matches()) {
        return of(Names.fold(domain.group(1)), dialect.family(domain.group(1)), dialect);
      }
    }
    return of(Names.fold(column.type()), column.family(), dialect);
  }

  private static LogicalType of(String type, TypeFamily family, Dialect dialect) {
    if (type.matches("jsonb?|uuid")) {
      return type.equals("uuid") ? UUID : JSON;
    }
    return switch (family) {
      case NUMBER ->
          type.matches(".*(int|bignum|bit|year).*")
              ? INTEGER
              : type.matches(".*(num|dec).*") ? DECIMAL : FLOAT;
      case TEXT ->
          type.matches("(bpchar|char|character)(\\(.*)?") && !dialect.has(Trait.DYNAMIC_TYPING)
              ? PADDED_TEXT
              : TEXT;
      case TEMPORAL -> type.equals("date") ? DATE : type.matches("time\\b.*") ? TIME : TIMESTAMP;
      case SINGLE_FLOAT -> SINGLE_FLOAT;
      case BOOLEAN -> BOOLEAN;
      case BINARY -> BINARY;
      case UUID -> UUID;
      case COLLECTION -> COLLECTION;
      case UNDECLARED -> UNDECLARED;
      case OTHER -> OTHER;
    };
  }

  /** Whether a column of this type is a fair copy of another engine's column. */
  boolean standsFor(LogicalType other, Dialect own) {
    if (general() == other.general()) {
      return true;
    }
    // With few types of its own, such an engine keeps the others in these.
    return own.has(Trait.DYNAMIC_TYPING)
        && switch (other.general()) {
          case BOOLEAN -> this == INTEGER || this == UNDECLARED;
          case DECIMAL -> this == FLOAT || this == UNDECLARED;
          case FLOAT -> this == DECIMAL || this == UNDECLARED;
          case UUID -> this == TEXT || this == BINARY || this == UNDECLARED;
          case COLLECTION -> this == TEXT || this == JSON || this == UNDECLARED;
          case DATE, TIME, TIMESTAMP, JSON, OTHER -> this == TEXT || this == UNDECLARED;
          case INTEGER, SINGLE_FLOAT, TEXT, PADDED_TEXT, BINARY, UNDECLARED -> this == UNDECLARED;
        };
  }

  private LogicalType general() {
    return this == SINGLE_FLOAT ? FLOAT : this == PADDED_TEXT ? TEXT : this;
  }
}
