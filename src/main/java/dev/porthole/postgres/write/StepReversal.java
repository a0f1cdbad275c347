package dev.porthole.postgres.write;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Rows;
import dev.porthole.database.Value;
import dev.porthole.database.change.Written;
import dev.porthole.postgres.guard.Identifiers;
import dev.porthole.postgres.guard.Transaction;
import dev.porthole.postgres.wire.Bound;
import dev.porthole.postgres.wire.ServerError;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The statements that put one recorded step's rows back. Each touches a row only if it is still as
 * the step left it, which also locks it.
 */
record StepReversal(
    Transaction transaction,
    UndoTable table,
    RecordedStep step,
    Function<ServerError, String> mistake) {

  /**
   * The first of the rows that is not as the step left it, if any is. Then nothing may be saved.
   */
  Optional<RecordedStep.RecordedRow> apply(
      Written.Operation operation, List<RecordedStep.RecordedRow> rows) {
    String unchanged = sameKey("after") + " AND ROW(t.*)::text = r.after::text";
    return switch (operation) {
      case DELETE ->
          firstMissing(
              rows,
              "DELETE FROM %s t USING %s WHERE %s RETURNING r.n"
                  .formatted(table.sqlName(), source(), unchanged));
      case UPDATE ->
          firstMissing(
              rows,
              "UPDATE %s t SET %s FROM %s WHERE %s RETURNING CASE WHEN ROW(t.*)::text = r.before::text THEN r.n END"
                  .formatted(
                      table.sqlName(),
                      each(step.assigned().stream(), ", ", name -> name + " = (r.before)." + name),
                      source(),
                      unchanged));
      case INSERT -> insert(rows);
    };
  }

  private Optional<RecordedStep.RecordedRow> insert(List<RecordedStep.RecordedRow> rows) {
    String free =
        "SELECT r.n FROM %s WHERE NOT EXISTS (SELECT FROM %s t WHERE %s)"
            .formatted(source(), table.sqlName(), sameKey("before"));
    Optional<RecordedStep.RecordedRow> taken = firstMissing(rows, free);
    if (taken.isEmpty()) {
      List<String> columns = table.writable();
      run(
          rows,
          "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %s FROM %s"
              .formatted(
                  table.sqlName(),
                  each(columns.stream(), ", ", name -> name),
                  each(columns.stream(), ", ", name -> "(r.before)." + name),
                  source()));
    }
    return taken;
  }

  /** The first rows, as an answer shows what their reversal does. */
  List<Written.RowChange> examples(int maxRows, int maxChars) {
    List<RecordedStep.RecordedRow> rows = step.rows().stream().limit(maxRows).toList();
    List<List<Value>> after =
        open(rows, "SELECT (r.after).* FROM " + source() + " ORDER BY r.n").all(maxChars);
    List<List<Value>> before =
        open(rows, "SELECT (r.before).* FROM " + source() + " ORDER BY r.n").all(maxChars);
    return IntStream.range(0, rows.size())
        .mapToObj(
            i ->
                new Written.RowChange(
                    table.name(),
                    rows.get(i).reversal(),
                    rows.get(i).after() == null ? null : named(after.get(i)),
                    rows.get(i).before() == null ? null : named(before.get(i))))
        .toList();
  }

  private Map<String, Value> named(List<Value> values) {
    Map<String, Value> row = new LinkedHashMap<>();
    table.columns().forEach(column -> row.put(column.name(), values.get(row.size())));
    return row;
  }

  /** Such as {@code the row of pets with id 7}. */
  String describe(RecordedStep.RecordedRow row) {
    Iterator<JsonNode> values = JsonMapper.shared().readTree(row.key()).iterator();
    return table.key().stream()
        .map(column -> column.name() + " " + Wording.excerpt(values.next().toString(), 40))
        .collect(joining(", ", "the row of " + table.name() + " with ", ""));
  }

  /** OFFSET 0 has each text parsed once, and not for each column that is taken from it. */
  private String source() {
    return "(SELECT b::%1$s AS before, a::%1$s AS after, n FROM unnest($1::text[], $2::text[]) WITH ORDINALITY u(b, a, n) OFFSET 0) r"
        .formatted(table.sqlName());
  }

  private String sameKey(String side) {
    return each(
        table.key().stream().map(UndoTable.UndoColumn::name),
        " AND ",
        name -> "t." + name + " = (r." + side + ")." + name);
  }

  private static String each(
      Stream<String> columns, String separator, UnaryOperator<String> words) {
    return columns.map(Names::quote).map(words).collect(joining(separator));
  }

  /** The statement gives the numbers of the rows that were as expected. */
  private Optional<RecordedStep.RecordedRow> firstMissing(
      List<RecordedStep.RecordedRow> rows, String sql) {
    BitSet done = new BitSet();
    run(rows, sql).forEach(row -> done.set((int) row.getFirst().asLong()));
    return rows.stream().skip(done.nextClearBit(1) - 1L).findFirst();
  }

  private List<List<Value>> run(List<RecordedStep.RecordedRow> rows, String sql) {
    return open(rows, sql).all();
  }

  private Rows open(List<RecordedStep.RecordedRow> rows, String sql) {
    return transaction.open(
        Bound.of(
            sql,
            array(rows, RecordedStep.RecordedRow::before),
            array(rows, RecordedStep.RecordedRow::after)),
        mistake);
  }

  private static String array(
      List<RecordedStep.RecordedRow> rows,
      Function<RecordedStep.RecordedRow, @Nullable String> side) {
    StringJoiner array = new StringJoiner(",", "{", "}");
    for (RecordedStep.RecordedRow row : rows) {
      array.add(side.apply(row) instanceof String text ? Identifiers.element(text) : "NULL");
    }
    return array.toString();
  }
}
