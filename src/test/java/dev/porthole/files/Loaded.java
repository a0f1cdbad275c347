package dev.porthole.files;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A table as its reader gives it, with no engine behind it. */
final class Loaded implements DataTable.Sink {
  final List<List<String>> rows = new ArrayList<>();
  final List<DataColumn> columns;
  final String notes;
  int starts;

  Loaded(DataTable table) {
    table.copyTo(this);
    columns = table.columns();
    notes = String.join("; ", table.notes());
  }

  @Override
  public void start(List<DataColumn> started) {
    starts++;
    rows.clear();
  }

  @Override
  public void append(List<String[]> batch) {
    batch.forEach(row -> rows.add(Arrays.asList(row)));
  }

  /** Such as {@code a BIGINT, b DATE}. */
  String header() {
    return columns.stream()
        .map(column -> column.name() + " " + column.type())
        .collect(joining(", "));
  }
}
