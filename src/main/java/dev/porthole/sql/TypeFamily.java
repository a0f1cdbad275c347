package dev.porthole.sql;

/** What a column's declared type is for, in any dialect. */
public enum TypeFamily {
  NUMBER,
  /** A 32-bit number, which differs from the literal that it was stored from. */
  SINGLE_FLOAT,
  TEXT,
  /** A date, a time or both. */
  TEMPORAL,
  BOOLEAN,
  BINARY,
  UUID,
  /** An array or a range. */
  COLLECTION,
  UNDECLARED,
  OTHER;

  public boolean isNumber() {
    return this == NUMBER || this == SINGLE_FLOAT;
  }
}
