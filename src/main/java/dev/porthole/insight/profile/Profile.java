package dev.porthole.insight.profile;

import dev.porthole.database.Deadline;
import dev.porthole.database.Session;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.stored.Words;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.List;

/** What a table's data is really like, ready to be written at any length. */
public final class Profile {
  /** The most examples of one thing that a profile gives. */
  public static final int MOST_EXAMPLES = 6;

  private final ProfiledRows profiled;
  private final List<ColumnProfile> columns = new ArrayList<>();

  private final String omissions;

  /** Reads the table, or a sample of it, and checks its joins. */
  public Profile(Session session, Table table, RowCount count, List<Column> chosen, Deadline call) {
    List<String> names = chosen.stream().map(Column::name).toList();
    profiled = ProfiledRows.of(session, table, count, names, call);
    for (int i = 0; i < chosen.size() && profiled.rows() > 0; i++) {
      call.check();
      columns.add(
          new ColumnProfile(
              table, chosen.get(i), profiled.valueCounts().get(i), profiled, session.dialect()));
    }
    OrphanCheck checks = new OrphanCheck(session, new Deadline(call.remaining().dividedBy(5)));
    ForeignKeyProfile joins = new ForeignKeyProfile(session, table, profiled, checks);
    columns.forEach(column -> joins.of(column).forEach(column::add));
    omissions = checks.omissions();
  }

  /** How many columns there are to write; none for an empty table. */
  public int width() {
    return columns.size();
  }

  /** What the figures rest on, then the first so many columns, each with so many examples. */
  public String text(int width, int examples) {
    StringBuilder text = new StringBuilder(basis());
    profiled.notes().forEach(note -> text.append("\nNote: ").append(Words.visible(note)));
    columns.stream()
        .limit(width)
        .forEach(column -> text.append('\n').append(column.text(examples)));
    if (width < columns.size()) {
      text.append("\nNo room for ")
          .append(Wording.count(columns.size() - width, "more column"))
          .append(", from ")
          .append(Words.visible(columns.get(width).column().name()))
          .append(" on. Name them in columns.");
    }
    return text + omissions;
  }

  private String basis() {
    String sampled = "Figures are from a sample of " + Wording.count(profiled.rows(), "row");
    return switch (profiled.extent()) {
      case ALL -> profiled.rows() == 0 ? "Nothing to profile." : "Every row was read.";
      case SPREAD -> sampled + " spread over the whole table; rare values may be missing.";
      case PERHAPS_FIRST -> sampled + ", perhaps only the first; other values may be missing.";
    };
  }
}
