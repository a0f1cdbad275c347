package dev.porthole.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The start of a CSV file that needs no repair: UTF-8, standard quotes, and a header on its first
 * line. If all its other rows are like these, any CSV reader gives the same table.
 *
 * @param emptyColumns the indexes of those that have had no value, and so no type, so far
 */
public record PlainCsv(
    char separator, List<DataColumn> columns, Set<Integer> emptyColumns, List<String> notes) {
  /** What starts a row of totals, in a syntax that RE2 shares. It ignores letter case. */
  public static final String TOTAL_LABEL =
      "(?:grand"
          + " |sub-?|gesamt|zwischen)?(?:totals?|totale|totaal|summe?|gesamt|insgesamt|suma|итого|合計|合计)(?:[\\s:].*)?";

  private static final int FIRST_ROWS = 500;

  public static Optional<PlainCsv> of(Path path, ReadOptions options) throws IOException {
    if (DataFormat.isGzipped(path) || options.encoding() != null || options.headerRow() != null) {
      return Optional.empty();
    }
    CsvTable start =
        new CsvTable(
            path,
            new ReadOptions(
                options.separator(), UTF_8, options.decimalMark(), options.dateFormat(), null),
            FIRST_ROWS);
    if (!start.scan(_ -> {})) {
      return Optional.empty();
    }
    List<DataColumn> columns = start.columns();
    // Later rows may settle what these leave in doubt.
    boolean settled = columns.stream().noneMatch(column -> column.note().contains(" may "));
    return settled && start.isPlain()
        ? Optional.of(new PlainCsv(start.separator(), columns, start.emptyColumns(), start.notes()))
        : Optional.empty();
  }
}
