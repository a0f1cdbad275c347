package dev.porthole.sqlite.write.rows;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.database.history.UndoRowsReader;
import dev.porthole.database.history.UndoRowsWriter;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.guard.GuardedConnection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a {@link Row} of a table holds, and how one is found again.
 *
 * @param columns all of them, and last the rowid if no column stands for it
 * @param declared how many of the columns are the table's own
 * @param generated the positions of those that cannot be written
 * @param key the positions that identify a row; none if columns have taken every name of the rowid
 * @param collations of the key, position by position
 */
public record Layout(
    String name,
    List<String> columns,
    int declared,
    Set<Integer> generated,
    List<Integer> key,
    List<String> collations) {

  public static Layout read(GuardedConnection connection, String table) {
    List<List<Value>> rows = connection.pragma("table_xinfo", table);
    List<String> columns = new ArrayList<>();
    Set<Integer> generated = new HashSet<>();
    List<Integer> key = new ArrayList<>();
    for (List<Value> row : rows) {
      if (row.get(6).asLong() != 0) {
        generated.add(columns.size());
      }
      if (row.get(5).asLong() != 0) {
        key.add(columns.size());
      }
      columns.add(row.get(1).asText());
    }
    // Only a WITHOUT ROWID table answers to this under its own name.
    List<List<Value>> primary = keyParts(connection, table);
    if (!primary.isEmpty()) {
      return new Layout(
          table,
          columns,
          rows.size(),
          generated,
          primary.stream().map(part -> (int) part.get(1).asLong()).toList(),
          primary.stream().map(part -> part.get(4).asText()).toList());
    }
    // A primary key that needs no index is the rowid.
    if (key.isEmpty()
        || connection.pragma("index_list", table).stream()
            .anyMatch(index -> index.get(3).asText().equals("pk"))) {
      Optional<String> rowid =
          Stream.of("rowid", "_rowid_", "oid")
              .filter(alias -> columns.stream().noneMatch(column -> Names.same(column, alias)))
              .findFirst();
      rowid.ifPresent(columns::add);
      key = rowid.isPresent() ? List.of(rows.size()) : List.of();
    }
    return new Layout(table, columns, rows.size(), generated, key, List.of("BINARY"));
  }

  /** As the undo history stores it. */
  public static Layout read(UndoRowsReader in) {
    Supplier<Integer> position = () -> (int) in.number();
    return new Layout(
        in.text(),
        in.list(in::text),
        position.get(),
        Set.copyOf(in.list(position)),
        in.list(position),
        in.list(in::text));
  }

  public void write(UndoRowsWriter out) {
    out.text(name);
    out.list(columns, out::text);
    out.number(declared);
    Stream.of(generated, key)
        .forEach(positions -> out.list(positions, position -> out.number(position)));
    out.list(collations, out::text);
  }

  /** The rows of index_xinfo that an index is sorted by. */
  public static List<List<Value>> keyParts(GuardedConnection connection, String index) {
    return connection.pragma("index_xinfo", index).stream()
        .filter(part -> part.get(5).asLong() != 0)
        .toList();
  }

  public String sqlName() {
    return "main." + Names.quote(name);
  }

  List<Integer> all() {
    return IntStream.range(0, columns.size()).boxed().toList();
  }

  /** Where these columns are; fewer if one does not exist. */
  public List<Integer> positions(List<String> names) {
    return names.stream()
        .flatMap(wanted -> all().stream().filter(i -> Names.same(columns.get(i), wanted)))
        .toList();
  }

  /** Columns as SQL, each after the prefix. */
  public String list(String prefix, List<Integer> positions) {
    return positions.stream().map(i -> prefix + Names.quote(columns.get(i))).collect(joining(", "));
  }

  /** A WHERE clause with a placeholder for each part of the key. */
  public String whereKey() {
    return IntStream.range(0, key.size())
        .mapToObj(
            i ->
                Names.quote(columns.get(key.get(i)))
                    + " = ? COLLATE "
                    + Names.quote(collations.get(i)))
        .collect(joining(" AND ", " WHERE ", ""));
  }

  /** A row as an answer shows it. */
  public Map<String, Value> show(Row row, int maxChars) {
    List<Value> values = row.values(maxChars);
    Map<String, Value> shown = new LinkedHashMap<>();
    for (int i = 0; i < declared; i++) {
      shown.put(columns.get(i), values.get(i));
    }
    return shown;
  }

  /** Such as {@code the row of pets with id 7}. */
  public String describe(Row rowKey) {
    List<Value> values = rowKey.values(40);
    return IntStream.range(0, key.size())
        .mapToObj(
            i ->
                columns.get(key.get(i))
                    + " "
                    + (values.get(i) instanceof Value.Blob ? "(a BLOB)" : values.get(i).asText()))
        .collect(joining(", ", "the row of " + name + " with ", ""));
  }
}
