package dev.porthole.render.schema;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.schema.Index;
import dev.porthole.database.schema.Table;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** CREATE statements as a script. */
public final class Ddl {
  private Ddl() {}

  /** Tables, then views, then triggers, so that the script can be run. */
  public static String of(List<Table> tables) {
    List<Table> ordered =
        tables.stream()
            .sorted(
                Comparator.comparing(
                    table ->
                        table.kind() == Table.Kind.VIEW
                            || table.kind() == Table.Kind.MATERIALIZED_VIEW))
            .toList();
    return Stream.concat(
            ordered.stream().map(Ddl::withIndexes), ordered.stream().map(Ddl::triggers))
        .map(Ddl::script)
        .filter(script -> !script.isEmpty())
        .collect(joining("\n\n"));
  }

  static String of(Table table) {
    return script(Stream.concat(withIndexes(table), triggers(table)));
  }

  private static Stream<String> withIndexes(Table table) {
    return Stream.concat(Stream.of(table.ddl()), table.indexes().stream().map(Index::ddl));
  }

  private static Stream<String> triggers(Table table) {
    return table.triggers().stream().map(Table.Trigger::ddl);
  }

  private static String script(Stream<String> statements) {
    return statements
        .filter(sql -> !sql.isEmpty())
        .map(sql -> sql.replace("\r\n", "\n").strip())
        // A closing comment would swallow the semicolon.
        .map(sql -> sql + (sql.indexOf("--", sql.lastIndexOf('\n')) >= 0 ? "\n;" : ";"))
        .collect(joining("\n"));
  }
}
