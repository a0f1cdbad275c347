package dev.porthole.sqlite.write.undo;

import static java.util.stream.Collectors.joining;

import dev.porthole.Harness;
import dev.porthole.database.Value;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.ffi.Connection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Everything that a database holds, rowids, types and counters included, as comparable text. */
final class Contents {
  private Contents() {}

  static List<String> of(Path file) {
    List<String> lines = new ArrayList<>();
    try (Connection connection = Harness.connect(file)) {
      for (List<Value> table :
          Harness.direct(
              connection,
              "SELECT name, wr OR name = 'sqlite_sequence' FROM pragma_table_list WHERE type ="
                  + " 'table' AND schema = 'main'")) {
        String name = table.getFirst().asText();
        String cells =
            Harness.direct(
                    connection, "SELECT name FROM pragma_table_xinfo(" + Names.literal(name) + ")")
                .stream()
                .map(
                    column ->
                        "quote(@) || ':' || hex(@)"
                            .replace("@", Names.quote(column.getFirst().asText())))
                .collect(joining(" || ' ' || "));
        for (List<Value> row :
            Harness.direct(
                connection,
                "SELECT "
                    + (table.get(1).asLong() == 0 ? "_rowid_" : "''")
                    + " || ' ' || "
                    + cells
                    + " FROM "
                    + Names.quote(name))) {
          lines.add(name + " " + row.getFirst().asText());
        }
      }
    }
    return lines.stream().sorted().toList();
  }
}
