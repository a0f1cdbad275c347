package dev.porthole.tools.write;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Fragment;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Arguments;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Adds one row, with its names quoted and its values bound. */
record InsertRecordTool(WriteRunner writer) implements Tool {
  private static final Definition DEFINITION =
      Definition.of(
          "insert_record",
          Definition.Effect.ADDS,
          "Insert one row. Gives the row as stored and a change_id for undo.",
          Parameter.TABLE.required(),
          Parameter.of("data", "object", "Column to value.").required(),
          WriteRunner.EXPECT_ROWS);

  @Override
  public Definition definition() {
    return DEFINITION;
  }

  @Override
  public Answer run(Call call) {
    Dialect dialect = call.writable().dialect();
    Map<?, ?> data = call.arguments().object("data");
    Table table =
        call.read(session -> call.source().table(session, call.arguments().text("table_name")));
    Set<String> columns = new LinkedHashSet<>();
    List<Value> values = new ArrayList<>();
    StringJoiner placeholders = new StringJoiner(", ", " VALUES (", ")");
    data.forEach(
        (key, value) -> {
          // The engine judges a name that is not listed, since it may be a hidden one like rowid.
          String name = String.valueOf(key);
          String column = table.column(name).map(Column::name).orElse(name);
          if (!columns.add(column)) {
            throw Failure.invalidArgument(
                "data names the column " + column + " twice. Give it once.");
          }
          values.add(Arguments.value(value));
          placeholders.add(dialect.placeholder(values.size()));
        });
    String row =
        columns.isEmpty()
            ? " " + dialect.sql(Fragment.DEFAULT_ROW)
            : " (" + dialect.quoteAll(columns) + ")" + placeholders;
    return writer.write(
        call, new Query("INSERT INTO " + table.sqlName() + row, values, Map.of()), false);
  }
}
