package dev.porthole.database.history;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Failure;
import dev.porthole.database.change.ChangeRecord;
import dev.porthole.database.change.Write;
import dev.porthole.text.Wording;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One database's changes. A record is stored before its change is committed, and marked as saved
 * after. So a kill can leave a change in doubt, but never one that wrongly counts as saved.
 */
public final class DatabaseHistory {
  private static final int MAX_SQL_CHARS = 2000;
  private static final int MAX_NAMED = 5;

  /**
   * How a change ended.
   *
   * @param notes why it cannot be undone, if so
   */
  public record SaveResult(@Nullable String changeId, List<String> notes) {}

  private final ChangeLog log;
  private final String database;

  DatabaseHistory(ChangeLog log, String database) {
    this.log = log;
    this.database = database;
  }

  /** Newest first. */
  public List<ChangeRecord> changes() {
    return log.changes(database, _ -> true);
  }

  /** The notes of a preview: what saving the change would mean for undo. */
  public SaveResult preview(Optional<String> irreversible, long bytes) {
    if (irreversible.isPresent()) {
      return cannotBeUndone(irreversible.get());
    }
    return new SaveResult(
        null,
        log.obstacle(bytes)
            .map(problem -> List.of("This cannot be saved: " + problem))
            .orElse(log.notes()));
  }

  /** Commits a change. One that could be undone is not saved unless its record is. */
  public SaveResult save(Write write, long rows, UndoRecord undo, Committer transaction) {
    ChangeRecord change = describe(write, rows, undo);
    boolean reversible = change.irreversible().isEmpty();
    try {
      log.create(
          change, undo instanceof UndoRecord.Reversible kept ? kept.body().toBytes() : new byte[0]);
    } catch (IOException e) {
      if (reversible) {
        throw Failure.unavailable(log.problem("written", e));
      }
    }
    try {
      transaction.commit();
    } catch (RuntimeException e) {
      if (!transaction.mayHaveCommitted()) {
        settle(change, false);
      }
      throw e;
    }
    boolean marked = settle(change, true);
    try {
      log.prune();
    } catch (Failure e) {
      // The change is saved, and the answer must say so. The next use of the history prunes it.
    }
    return !reversible
        ? cannotBeUndone(change.irreversible())
        : marked
            ? new SaveResult(change.id(), log.notes())
            : cannotBeUndone("its record could not be completed");
  }

  private ChangeRecord describe(Write write, long rows, UndoRecord undo) {
    int each = Math.max(100, MAX_SQL_CHARS / write.queries().size());
    UndoRecord.Reversible kept =
        undo instanceof UndoRecord.Reversible reversible ? reversible : null;
    return new ChangeRecord(
        UUID.randomUUID().toString().substring(24),
        Instant.now().truncatedTo(ChronoUnit.MICROS),
        ChangeRecord.State.SAVING,
        database,
        write.queries().stream()
            .map(query -> Wording.excerpt(query.sql().strip(), each))
            .collect(joining("; ")),
        rows,
        kept == null ? List.of() : kept.tables(),
        undo instanceof UndoRecord.Irreversible(String reason) ? reason : "",
        kept == null ? Map.of() : kept.identity());
  }

  private static SaveResult cannotBeUndone(String reason) {
    return new SaveResult(null, List.of("This cannot be undone: " + reason + "."));
  }

  /** Ends the doubt about whether a change was saved. False if the history cannot be written. */
  public boolean settle(ChangeRecord change, boolean saved) {
    if (saved) {
      return trySetState(change, ChangeRecord.State.SAVED);
    }
    try {
      log.delete(change);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private boolean trySetState(ChangeRecord change, ChangeRecord.State state) {
    try {
      log.setState(change, state);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Fails unless the change is here, recorded and not undone. It may still be in doubt. */
  public ChangeRecord find(String id) {
    ChangeRecord change =
        log.changes(database, name -> RecordFormat.idOf(name).equals(id)).stream()
            .findFirst()
            .orElseThrow(() -> missing(id));
    if (change.state() == ChangeRecord.State.UNDONE) {
      throw Failure.notFound("change " + id + " is already undone.");
    }
    if (!change.irreversible().isEmpty()) {
      throw cannotUndo(change, change.irreversible());
    }
    return change;
  }

  private Failure missing(String id) {
    if (log.names(database).anyMatch(name -> RecordFormat.idOf(name).equals(id))) {
      return Failure.blocked(
          "change " + id + " cannot be undone: its record is damaged, or a later release's.");
    }
    List<String> latest =
        changes().stream()
            .filter(
                change ->
                    change.state() == ChangeRecord.State.SAVED && change.irreversible().isEmpty())
            .map(ChangeRecord::id)
            .limit(3)
            .toList();
    return Failure.notFound(
        "there is no change \"%s\" to undo. A change is kept %s."
                .formatted(Wording.start(id, 40), log.bounds())
            + Wording.listing(" Latest first: ", latest, ""));
  }

  public static Failure cannotUndo(ChangeRecord change, String reason) {
    return Failure.blocked(
        "change %s cannot be undone: %s. Look at the rows, and mend them with execute."
            .formatted(change.id(), reason));
  }

  public static Failure notKnownToBeSaved(ChangeRecord change) {
    return cannotUndo(change, "its commit did not report back, so it is not known to be saved");
  }

  /** What {@link UndoRecord.Reversible#body} held. */
  public UndoRowsReader rows(ChangeRecord change) {
    return readableRows(change)
        .orElseThrow(() -> cannotUndo(find(change.id()), "its record is damaged"));
  }

  /** The changes after this one, oldest first. */
  public List<ChangeRecord> after(ChangeRecord change) {
    return log.changes(database, name -> RecordFormat.timeOf(name).isAfter(change.time()))
        .reversed();
  }

  /** The rows of the later changes that are not undone, as far as they can be read. */
  public Stream<UndoRowsReader> rowsAfter(ChangeRecord change) {
    return after(change).stream()
        .filter(
            other -> other.state() != ChangeRecord.State.UNDONE && other.irreversible().isEmpty())
        .flatMap(other -> readableRows(other).stream());
  }

  /** Commits the undo of a change. If it is left in doubt, the next try finds out from the rows. */
  public void saveUndo(ChangeRecord change, Committer transaction) {
    // Another call may have undone it while this one waited for a lock.
    find(change.id());
    try {
      log.setState(change, ChangeRecord.State.UNDOING);
    } catch (IOException e) {
      throw Failure.unavailable(log.problem("written", e));
    }
    try {
      transaction.commit();
    } catch (RuntimeException e) {
      if (!transaction.mayHaveCommitted()) {
        trySetState(change, ChangeRecord.State.SAVED);
      }
      throw e;
    }
    trySetState(change, ChangeRecord.State.UNDONE);
  }

  /**
   * The refusal of an undo, which names the later changes that are to blame.
   *
   * @param holdsRow whether another change's rows include the one in the way, if it is one row
   */
  public Failure inTheWay(
      ChangeRecord change,
      String what,
      String table,
      Optional<Predicate<UndoRowsReader>> holdsRow) {
    if (find(change.id()).state() == ChangeRecord.State.UNDOING) {
      return Failure.blocked(
          "another undo of change %s has not reported back, and has probably been saved: %s. Look at the rows."
              .formatted(change.id(), what));
    }
    List<ChangeRecord> later =
        after(change).reversed().stream()
            .filter(other -> other.state() != ChangeRecord.State.UNDONE)
            .toList();
    List<String> recorded =
        later.stream()
            .filter(other -> other.tables().contains(table))
            .filter(
                other ->
                    holdsRow.map(test -> readableRows(other).filter(test).isPresent()).orElse(true))
            .map(ChangeRecord::id)
            .toList();
    List<String> unrecorded =
        later.stream()
            .filter(other -> !other.irreversible().isEmpty() && mentions(other.sql(), table))
            .map(ChangeRecord::id)
            .toList();
    String advice;
    if (!recorded.isEmpty()) {
      advice =
          (holdsRow.isPresent() ? "Later changes to that row" : "Later changes to " + table)
              + ", newest first: "
              + Wording.some(recorded, MAX_NAMED)
              + ". Undo those first, or mend";
    } else if (!unrecorded.isEmpty()) {
      advice =
          "Later changes that name "
              + table
              + " and cannot be undone: "
              + Wording.some(unrecorded, MAX_NAMED)
              + ". Mend";
    } else {
      advice =
          "No change in list_changes is known to have done that; another program may have. Mend";
    }
    return Failure.blocked(
        "a later change is in the way: " + what + ". " + advice + " the rows with execute.");
  }

  private Optional<UndoRowsReader> readableRows(ChangeRecord change) {
    try {
      return Optional.of(new UndoRowsReader(log.body(change)));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private static boolean mentions(String sql, String table) {
    String name = Pattern.quote(table.substring(table.lastIndexOf('.') + 1));
    return Pattern.compile("(?i)(?<!\\w)" + name + "(?!\\w)").matcher(sql).find();
  }
}
