package dev.porthole.render.schema;

/** How much is said of each table, from the most to the least. */
public enum Detail {
  FULL(""),
  COLUMNS("indexes, checks, defaults and triggers"),
  KEYS("types, constraints and comments"),
  JOINS("all columns but keys"),
  DESCRIPTIONS("columns"),
  COUNTS("columns and descriptions"),
  NAMES("all but names");

  private final String omitted;

  Detail(String omitted) {
    this.omitted = omitted;
  }

  String omitted() {
    return omitted;
  }

  boolean includes(Detail other) {
    return compareTo(other) <= 0;
  }
}
