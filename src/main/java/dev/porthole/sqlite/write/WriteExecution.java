package dev.porthole.sqlite.write;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.database.change.Write;
import dev.porthole.database.change.WriteStep;
import dev.porthole.database.change.Written;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.catalog.Entry;
import dev.porthole.sqlite.ffi.Access;
import dev.porthole.sqlite.ffi.Prepared;
import dev.porthole.sqlite.ffi.SqliteException;
import dev.porthole.sqlite.guard.Binding;
import dev.porthole.sqlite.guard.GuardedConnection;
import dev.porthole.sqlite.guard.Values;
import dev.porthole.sqlite.write.undo.NetChange;
import dev.porthole.sqlite.write.undo.Recorder;
import dev.porthole.sqlite.write.undo.Tally;
import dev.porthole.sqlite.write.undo.VirtualRowCounter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One statement, judged and run inside a transaction, with every row that it changes counted. */
final class WriteExecution {
  /**
   * What the statement did. It is not saved yet.
   *
   * @param uncounted a virtual table that may have lost many rows which the total lacks
   */
  record WriteResult(
      long affected,
      long total,
      List<Tally> tallies,
      Written.@Nullable Returned returned,
      List<String> notes,
      Optional<String> uncounted) {}

  private static final int DOUBLE_QUOTED_TEXT_IN_SCHEMA = 1014;
  private static final int TRUSTED_SCHEMA = 1017;

  private static final Set<Access.Action> ROW_CHANGES =
      Set.of(Access.Action.INSERT, Access.Action.UPDATE, Access.Action.DELETE);

  private final GuardedConnection connection;
  private final Catalog catalog;
  private final Write write;
  private final Statement statement;
  private final Query query;
  private final NetChange netChange;
  private final boolean schemaChange;
  private final List<String> notes = new ArrayList<>();
  private volatile LongSupplier rowsSoFar = () -> 0;

  WriteExecution(
      GuardedConnection connection,
      Catalog catalog,
      Write write,
      WriteStep step,
      NetChange netChange) {
    this.connection = connection;
    this.catalog = catalog;
    this.write = write;
    this.netChange = netChange;
    statement = step.statement();
    query = step.query();
    schemaChange = step.isSchemaChange();
  }

  /** No more than the total will be. Any thread may ask while the statement runs. */
  long rowsSoFar() {
    return rowsSoFar.getAsLong();
  }

  /**
   * Runs the statement.
   *
   * @param onlyCount whether the rows need not be kept, since only their number is wanted
   */
  WriteResult run(boolean onlyCount) {

    List<Access> accesses = judge();
    SchemaChangeEffect effect = new SchemaChangeEffect(connection, catalog, statement, accesses);
    List<Entry> written = written(accesses).filter(entry -> !effect.drops(entry)).toList();
    written.forEach(this::requireNoRegexpIndex);
    try (Recorder recorder = new Recorder(connection, catalog, connection.deadline())) {
      // Watching takes microseconds a row, and SQLite's own count is often enough.
      boolean unwatched =
          onlyCount && !schemaChange && recorder.isCountedBySqlite(statement, written);
      recorder.watch(statement, unwatched ? List.of() : written, write.longest());
      long lost = effect.rowsLost();
      VirtualRowCounter virtual = new VirtualRowCounter(connection, catalog, written);
      // The statement's own table is the first that SQLite asks about.
      String target = schemaChange || written.isEmpty() ? "" : written.getFirst().name();
      // An insert may be a command, such as rebuild, that rewrites rows and changes none.
      String commanded = Set.of("update", "delete").contains(statement.verb()) ? "" : target;
      rowsSoFar = () -> lost + Math.max(recorder.rowsSoFar(), virtual.rowsSoFar(commanded));
      if (schemaChange || onlyCount) {
        recorder.giveUp(schemaChange ? "it changes the schema" : "its rows were only counted");
      }
      Written.Returned returned = execute();
      long affected = schemaChange ? lost + effect.rowsMade() : connection.bare().changes();
      effect.requireSoundNames();
      long otherChanges = recorder.otherChanges();
      if (otherChanges > 0) {
        recorder.giveUp(unrecorded(written));
      }
      recorder.finishInto(netChange);
      if (write.isScript()) {
        recorder.dropTriggers();
      }
      long ordinary = unwatched ? otherChanges : Tally.total(recorder.tallies());
      Map<String, Long> additional = virtual.additionalRows(target, affected, ordinary);
      long total =
          ordinary
              + (schemaChange ? affected : 0)
              + additional.values().stream().mapToLong(Long::longValue).sum();
      if (total != affected) {
        notes.add(summary(recorder.tallies(), additional));
      }

      return new WriteResult(
          affected,
          total,
          recorder.tallies(),
          returned,
          notes,
          virtual
              .uncounted(otherChanges, total, write.confirmAbove())
              .filter(_ -> !isMaintenance(target)));
    }
  }

  /** A full-text table's commands that rewrite its index and lose no row. */
  private boolean isMaintenance(String table) {
    String name = Pattern.quote(Names.fold(table));
    return statement.tokens().stream()
        .map(token -> Names.fold(token.name()))
        .collect(joining(" "))
        .matches(
            "insert into (main \\. )?%s \\( %s \\) values \\( (rebuild|optimize) \\)"
                .formatted(name, name));
  }

  private static String summary(List<Tally> tallies, Map<String, Long> virtualRows) {
    String ordinary = Tally.summary(tallies);
    return Stream.concat(
            Stream.of(ordinary.substring(0, ordinary.length() - 1)).filter(text -> !text.isEmpty()),
            virtualRows.entrySet().stream()
                .map(rows -> rows.getKey() + ": " + rows.getValue() + " changed"))
        .collect(joining("; ", "", "."));
  }

  private static String unrecorded(List<Entry> written) {
    List<String> virtual = written.stream().filter(Entry::isVirtual).map(Entry::name).toList();
    return virtual.isEmpty()
        ? "it changes rows that could not be recorded"
        : "it writes to the virtual table "
            + String.join(", ", virtual)
            + ", whose rows are not shown";
  }

  /**
   * Compiles once to open the virtual tables, and again so that the authorizer hears only the
   * user's SQL.
   */
  private List<Access> judge() {
    List<Access> accesses = new ArrayList<>();
    connection.willBind(query);
    connection.bare().configure(DOUBLE_QUOTED_TEXT_IN_SCHEMA, holdsOnlyNames());
    if (statement.verb().equals("alter")) {
      // ALTER reads the schema again as it runs, too late for GuardedConnection to make this
      // choice.
      connection.bare().configure(TRUSTED_SCHEMA, true);
    }

    connection.enforce(new WriteRules(catalog, schemaChange, true));
    compile().close();
    connection.enforce(new WriteRules(catalog, schemaChange, false));
    connection.observing(accesses::add, this::compile).close();
    connection.enforce(new WriteRules(catalog, schemaChange, true));
    return accesses;
  }

  /** The tables and views that the statement may write, with its triggers and cascades. */
  private Stream<Entry> written(List<Access> accesses) {
    return accesses.stream()
        .filter(access -> ROW_CHANGES.contains(access.action()))
        .flatMap(access -> catalog.relation(access.first()).stream())
        .filter(entry -> !entry.isInternal())
        .distinct();
  }

  /** Like a stand-in collation, our REGEXP may differ from the one that built the index. */
  private void requireNoRegexpIndex(Entry table) {
    for (Entry index : catalog.attachedTo(table, "index")) {
      if (Dialect.SQLITE.tokens(index.sql()).stream().anyMatch(token -> token.is("regexp"))
          && catalog
              .table(connection, table.name())
              .flatMap(found -> found.column("regexp"))
              .isEmpty()) {
        throw Failure.blocked(
            "the index "
                + index.name()
                + " depends on its application's own REGEXP; ours could"
                + " corrupt it. Make the change in the application that owns the file.");
      }
    }
  }

  private Written.@Nullable Returned execute() {
    try (Prepared prepared = compile()) {
      Binding.bind(prepared, query);
      List<List<Value>> rows = new ArrayList<>();
      long count = 0;
      for (; prepared.step(); count++) {
        if (count < Written.Returned.MOST_ROWS) {
          rows.add(Values.row(prepared, write.longest()));
        }
      }
      return schemaChange || prepared.columnCount() == 0
          ? null
          : new Written.Returned(prepared.columnNames(), rows, count);
    }
  }

  private Prepared compile() {
    Prepared prepared = prepare();
    if (!prepared.tail().isEmpty()) {
      prepared.close();
      throw Failure.blocked("the SQL holds more than one statement. Send one per call.");
    }
    return prepared;
  }

  /**
   * A misspelt double-quoted name must never become text, or a WHERE matches every row. Yet the
   * owner's old triggers and views may rely on that, as in {@code datetime("now")}. They get the
   * old rule, and the user's names get backticks, to which it does not apply.
   */
  private Prepared prepare() {
    try {
      return connection.prepare(statement.text(), holdsOnlyNames());
    } catch (SqliteException e) {
      Optional<String> missing = WriteErrorAdvice.missingColumn(e);
      if (missing.isEmpty() || schemaChange) {
        throw e;
      }
      Prepared prepared = connection.prepare(withBackticks(), true);
      String note =
          Names.quote(missing.get())
              + " in a stored definition names no column and was read as text.";
      if (!notes.contains(note)) {
        notes.add(note);
      }
      return prepared;
    }
  }

  /**
   * DROP and RENAME hold no expression of their own, but have SQLite read the whole schema again.
   */
  private boolean holdsOnlyNames() {
    return statement.verb().equals("drop")
        || (statement.verb().equals("alter")
            && statement.tokens().stream().noneMatch(token -> token.is("add")));
  }

  private String withBackticks() {
    StringBuilder sql = new StringBuilder();
    int copied = statement.tokens().getFirst().start();
    for (Token token : statement.tokens()) {
      sql.append(statement.source(), copied, token.start());
      sql.append(
          token.text().startsWith("\"")
              ? '`' + token.name().replace("`", "``") + '`'
              : token.text());
      copied = token.end();
    }
    return sql.toString();
  }
}
