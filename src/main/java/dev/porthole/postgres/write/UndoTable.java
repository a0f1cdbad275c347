package dev.porthole.postgres.write;

import dev.porthole.database.change.Written;
import dev.porthole.database.support.SqlResource;
import dev.porthole.postgres.guard.Transaction;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.json.JsonMapper;

/**
 * A table as undo needs it, from {@code target.sql}.
 *
 * @param storage its OID, and then the numbers of some of its files
 * @param unusualConstraints whether one is not validated, excludes rows, or is deferrable and
 *     cascades
 * @param unfit why no change to it can be undone, or empty
 */
record UndoTable(
    String name,
    String sqlName,
    String storage,
    long bytes,
    String unfit,
    boolean unusualConstraints,
    boolean mayInsert,
    boolean mayDelete,
    List<UndoColumn> columns,
    List<EnabledTrigger> triggers) {
  private static final String SQL = SqlResource.read(UndoTable.class, "target.sql");

  record UndoColumn(String name, String type, boolean key, boolean generated, boolean updatable) {}

  /** With no columns, an UPDATE of any fires it. */
  record EnabledTrigger(String name, List<Written.Operation> events, List<String> columns) {}

  static Optional<UndoTable> find(Transaction transaction, String sqlName) {
    return transaction.select(SQL, sqlName).stream()
        .findFirst()
        .map(row -> JsonMapper.shared().readValue(row.getFirst().asText(), UndoTable.class));
  }

  /** A recorded row is text, which reads back only into the same columns. */
  List<String> definition() {
    return columns.stream()
        .map(
            column ->
                "%s %s %s %s"
                    .formatted(column.name(), column.type(), column.key(), column.generated()))
        .toList();
  }

  /** A restore gives a table another OID. */
  boolean isSameTable(String earlierStorage) {
    return numbers(storage).getFirst().equals(numbers(earlierStorage).getFirst());
  }

  /** TRUNCATE and VACUUM FULL give it, and each partition, another file. */
  boolean wasRewritten(String earlierStorage) {
    List<String> files = numbers(storage).stream().skip(1).toList();
    return numbers(earlierStorage).stream().skip(1).noneMatch(files::contains);
  }

  private static List<String> numbers(String storage) {
    return List.of(storage.split(" ", -1));
  }

  /** The names of the columns that are not generated. */
  List<String> writable() {
    return columns.stream().filter(column -> !column.generated()).map(UndoColumn::name).toList();
  }

  List<UndoColumn> key() {
    return columns.stream().filter(UndoColumn::key).toList();
  }

  /**
   * Why its rows cannot be changed in these ways with nothing else happening.
   *
   * @param assigned the columns that an update sets
   */
  Optional<String> obstacle(Set<Written.Operation> operations, Collection<String> assigned) {
    if (!unfit.isEmpty()) {
      return Optional.of(name + " " + unfit);
    }
    for (EnabledTrigger trigger : triggers) {
      boolean otherColumns =
          !trigger.columns().isEmpty() && Collections.disjoint(trigger.columns(), assigned);
      if (trigger.events().stream()
          .anyMatch(
              event ->
                  operations.contains(event)
                      && !(event == Written.Operation.UPDATE && otherColumns))) {
        return Optional.of("it or its undo fires the trigger " + trigger.name() + " of " + name);
      }
    }
    if ((operations.contains(Written.Operation.INSERT) && !mayInsert)
        || (operations.contains(Written.Operation.DELETE) && !mayDelete)) {
      return Optional.of("the role would need both INSERT and DELETE on " + name);
    }
    return columns.stream()
        .filter(column -> assigned.contains(column.name()) && !column.updatable())
        .findFirst()
        .map(column -> name + "." + column.name() + " cannot be set back");
  }
}
