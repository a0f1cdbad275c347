package dev.porthole.tools.insight;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.search.Findings;
import dev.porthole.insight.search.NameMatch;
import dev.porthole.render.Budget;
import dev.porthole.render.Cells;
import dev.porthole.sql.Names;
import dev.porthole.text.EncodedBytes;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A search's answer. Matches are dropped to fit; the list of what was not searched never is.
 *
 * @param named the tables whose names were searched
 * @param read those whose values were
 */
record SearchReport(
    List<NameMatch> names,
    Findings findings,
    List<Table> named,
    List<Table> read,
    List<String> notes) {
  private static final int MAX_LINES = 40;
  private static final int MAX_TABLES = 10;

  /**
   * Characters that would make a spelling look like another, but for line breaks, which have their
   * own escape.
   */
  private static final Pattern UNSEEN =
      Pattern.compile("[\\p{Cc}\\u00a0\\u200b\\u2028\\u2029\\ufeff&&[^\\n\\r]]");

  List<String> within(Budget budget) {
    return budget
        .largest(1, MAX_LINES, lines -> List.of(text(lines)))
        .orElseGet(() -> List.of(coverage(1) + "\n" + matches(1)));
  }

  private String text(int lines) {
    return matches(lines) + "\n" + coverage(Math.min(lines, MAX_TABLES));
  }

  private String matches(int lines) {
    return section("Names and descriptions", names, SearchReport::line, lines)
        + "\n"
        + section("Values", findings.places(), SearchReport::line, lines);
  }

  private static <T> String section(String title, List<T> all, Function<T, String> line, int most) {
    return title
        + (all.isEmpty() ? ": no match." : ":")
        + all.stream()
            .limit(most)
            .map(each -> "\n- " + Cells.oneLine(line.apply(each)))
            .collect(joining())
        + (all.size() > most
            ? "\n- and "
                + Wording.count(all.size() - most)
                + " more; give a longer text, or table_name."
            : "");
  }

  private static String line(NameMatch match) {
    return match.name()
        + (match.kind().isEmpty() ? "" : " (" + match.kind() + ")")
        + (match.description().isEmpty() ? "" : ": " + match.description());
  }

  private static String line(Findings.Place place) {
    boolean counted =
        place.spellings().size() > 1
            && place.spellings().stream().anyMatch(each -> each.rows() > 1);
    StringJoiner values = new StringJoiner(", ", ": ", place.others() ? ", and others" : "");
    for (var each : place.spellings()) {
      values.add(literal(each.value()) + (counted ? " (" + Wording.count(each.rows()) + ")" : ""));
    }
    String rows = (place.complete() ? ", " : ", at least ") + Wording.count(place.rows(), "row");
    return place.table() + "." + place.column() + rows + values;
  }

  private static String literal(Value value) {
    if (value instanceof Value.Blob blob
        && EncodedBytes.text(blob.bytes(), blob.size()).orElse(null) instanceof String text) {
      return literal(new Value.Text(text)) + " in a BLOB";
    }
    return value instanceof Value.Text text
        ? UNSEEN
            .matcher(Names.literal(text.value()))
            .replaceAll(match -> "\\\\u%04x".formatted(match.group().codePointAt(0)))
        : Cells.plain(value);
  }

  private String coverage(int most) {
    List<String> lines = new ArrayList<>();
    int done = read.size() - findings.unfinished().size() - findings.unreadable().size();
    String part = done < read.size() ? Wording.count(done) + " of " : "";
    lines.add("Searched the values of " + part + Wording.count(read.size(), "table") + ".");
    if (!findings.unfinished().isEmpty()) {
      lines.add(
          "Note: Time ran out (--timeout) before the end of "
              + some(findings.unfinished(), most)
              + ", where more may be stored. "
              + (read.size() > 1 ? "Search one with table_name." : "Query one column with LIKE."));
    }
    if (!findings.unreadable().isEmpty()) {
      List<String> reasons = new ArrayList<>();
      for (var each : findings.unreadable().entrySet()) {
        reasons.add(
            each.getKey() + " (" + each.getValue().replaceFirst("(?s)\\.( .*)?$", "") + ")");
      }
      lines.add("Note: Could not read " + some(reasons, most) + ".");
    }
    if (read.stream().flatMap(table -> table.columns().stream()).anyMatch(Column::masked)) {
      lines.add("Note: The values of masked columns are not searched.");
    }
    Stream.concat(notes.stream(), findings.notes().stream().limit(most))
        .forEach(note -> lines.add("Note: " + note));
    if (findings.places().isEmpty() && names.isEmpty()) {
      lines.add(
          "A number matches only as a whole, and a BLOB only as text or a UUID."
              + (named.size() > read.size()
                  ? " For the values of a view or foreign table, give it as table_name."
                  : ""));
    }
    return lines.stream().map(Cells::oneLine).collect(joining("\n"));
  }

  private static String some(List<String> all, int most) {
    return all.stream().limit(most).collect(joining(", ")) + Wording.more(all.size() - most);
  }
}
