package dev.porthole.database.schema;

import dev.porthole.sql.TypeFamily;
import java.util.List;

/**
 * A column. Text that does not apply is empty.
 *
 * @param defaultValue as SQL
 * @param traits other facts of the definition, as SQL: {@code COLLATE NOCASE}, {@code AS (a * 2)}
 * @param masked whether a policy replaces its values
 */
public record Column(
    String name,
    String type,
    TypeFamily family,
    boolean notNull,
    String defaultValue,
    List<String> traits,
    String description,
    boolean masked) {

  /** With a type of no known family. */
  public Column(
      String name,
      String type,
      boolean notNull,
      String defaultValue,
      List<String> traits,
      String description,
      boolean masked) {
    this(name, type, TypeFamily.OTHER, notNull, defaultValue, traits, description, masked);
  }

  /** The same column with another description. */
  public Column described(String words) {
    return new Column(name, type, family, notNull, defaultValue, traits, words, masked);
  }
}
