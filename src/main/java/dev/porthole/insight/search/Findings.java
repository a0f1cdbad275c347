package dev.porthole.insight.search;

import dev.porthole.database.Value;
import java.util.List;
import java.util.Map;

/**
 * What a search of the values turned up, and what it could not cover.
 *
 * @param places those that hold the text as a whole value come first
 * @param unfinished tables that were not read to their end in time
 * @param unreadable the reason, by table
 * @param notes what the engine said of the views that were read
 */
public record Findings(
    List<Place> places,
    List<String> unfinished,
    Map<String, String> unreadable,
    List<String> notes) {

  /**
   * A column that holds the text.
   *
   * @param complete whether every row was read
   * @param spellings the few most useful
   * @param others whether there are more spellings than those
   */
  public record Place(
      String table,
      String column,
      long rows,
      boolean complete,
      List<Spelling> spellings,
      boolean others) {}

  /**
   * A stored value, or the part of it around the match.
   *
   * @param whole whether the value is the text and no more
   */
  public record Spelling(Value value, long rows, boolean whole) {}
}
