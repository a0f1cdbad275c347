package dev.porthole.database.schema;

import dev.porthole.sql.Names;

/**
 * A function or procedure that is stored in the database.
 *
 * @param name as a query spells it
 * @param signature what follows the name: its arguments and its result
 * @param kind such as {@code function}, {@code procedure} or {@code trigger function}
 * @param id what its engine knows it by
 */
public record Routine(String name, String signature, String kind, String description, String id) {
  /** In any letter case, with or without its schema, quotes or parentheses. */
  public boolean isNamed(String wanted) {
    String bare = Names.fold(wanted.replaceAll("\"|\\(.*", ""));
    return ("." + Names.fold(name.replace("\"", ""))).endsWith("." + bare);
  }

  /** Whether a query can call it. */
  public boolean isFunction() {
    return kind.equals("function") || kind.equals("aggregate");
  }
}
