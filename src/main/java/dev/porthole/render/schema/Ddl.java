package dev.porthole.render.schema;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.schema.Index;
import dev.porthole.database.schema.Table;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** CREATE statements as a script. */
public final class Ddl {
  private Ddl() {}

  public static String of(List<Table> tables) {
    return of(tables, List.of());
  }

  /** Tables, functions, views and then triggers, since each can need what comes before. */
  public static String of(List<Table> tables, List<String> functions) {
    Map<Boolean, List<Table>> isView =
        tables.stream()
            .collect(
                Collectors.partitioningBy(
                    table ->
                        table.kind() == Table.Kind.VIEW
                            || table.kind() == Table.Kind.MATERIALIZED_VIEW));
    List<Table> stored = isView.getOrDefault(false, List.of());
    List<Table> views = isView.getOrDefault(true, List.of());
    return Stream.of(
            stored.stream().map(Ddl::withIndexes),
            functions.stream().map(Stream::of),
            views.stream().map(Ddl::withIndexes),
            Stream.concat(stored.stream(), views.stream()).map(Ddl::triggers))
        .flatMap(Function.identity())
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
