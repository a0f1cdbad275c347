package dev.porthole.tools.read;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Session;
import dev.porthole.database.schema.Table;
import dev.porthole.database.source.AllowedFolders;
import dev.porthole.database.source.Source;
import dev.porthole.database.source.Sources;
import dev.porthole.render.Cells;
import dev.porthole.text.Wording;
import dev.porthole.tools.call.Call;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;

/**
 * The lines above a schema: which database this is, the owner's description, and the other
 * databases.
 */
final class SchemaHeading {
  private SchemaHeading() {}

  static String of(Call call, Session session, List<Table> tables, boolean withNotes) {
    Source source = call.source();
    long views = tables.stream().filter(table -> table.kind() == Table.Kind.VIEW).count();
    StringJoiner lines = new StringJoiner("\n");
    String counts =
        Wording.count(tables.size() - views, "table")
            + (views == 0 ? "" : ", " + Wording.count(views, "view"));
    boolean readOnly = call.switches().writes() && call.sources().isReadOnly(source);
    String heading = session.engine() + ", database " + source.name() + ": " + counts + ".";
    lines.add(heading + (readOnly ? " It is read-only." : ""));
    int ungranted = session.ungranted().size();
    if (ungranted > 0) {
      lines.add("Not granted to this role, and not listed: " + Wording.count(ungranted) + " more.");
    }
    if (withNotes && !source.words().description().isEmpty()) {
      lines.add(source.words().description());
    }
    source.words().notes().forEach(note -> lines.add("Owner's note: " + note));
    return lines.toString();
  }

  /** Opens none of the configured databases, so that a broken one costs nothing here. */
  static String otherDatabases(Call call) {
    Sources sources = call.sources();
    String others =
        sources.configured().stream()
            .filter(source -> !source.equals(call.source()))
            .map(source -> described(source.name(), source.words().description()))
            .collect(joining(", "));
    AllowedFolders.Found found = sources.allowed().look();
    String files =
        found.files().stream()
            .filter(file -> sources.storedIn(file).isEmpty())
            .map(file -> Cells.oneLine(file.toString()))
            .collect(joining(", "));
    String folders =
        sources.allowed().folders().stream().map(Path::toString).collect(joining(", "));
    return (others.isEmpty() ? "" : "\nOther databases (pass one as `database`): " + others)
        + (files.isEmpty() ? "" : "\nFiles found (pass a path as `database`): " + files)
        + (found.incomplete()
            ? "\nThe look for files stopped early; any database in "
                + folders
                + " can be named by its path."
            : "");
  }

  private static String described(String name, String description) {
    return description.isEmpty() ? name : name + " (" + description + ")";
  }
}
