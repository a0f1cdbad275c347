package dev.porthole.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How delimited text separates and quotes its fields.
 *
 * @param padded whether a space follows every separator, or spaces line the columns up
 */
record CsvDialect(char separator, Quoting quoting, boolean padded) {
  /** In order of preference. */
  enum Quoting {
    DOUBLE('"', ""),
    BACKSLASH('"', "quotes escaped with backslashes"),
    STRAY('"', "stray quotes kept as text"),
    SPACED('"', "spaces around quotes removed"),
    SINGLE('\'', "fields in single quotes"),
    NONE('\uffff', "quotes read as plain text");

    private final char quote;
    private final String note;

    Quoting(char quote, String note) {
      this.quote = quote;
      this.note = note;
    }
  }

  private static final String SEPARATORS = ",;\t|";

  /** Common inside values too, so they need stronger evidence. */
  private static final String WEAK_SEPARATORS = " :#";

  static final int SAMPLE_CHARS = 1 << 16;
  private static final int MIN_CUT_SAMPLE = SAMPLE_CHARS - 100;
  private static final int MAX_SCORED_ROWS = 200;
  private static final double SINGLE_COLUMN_SCORE = 0.25;
  private static final Pattern NUMBERS_WITH_COMMAS =
      Pattern.compile("[^,;\t|\r\n]++(?:\\R++-?[\\d.]++(?:,\\d++)?+)++\\R*+");

  /**
   * The dialect under which the first lines make the most regular table.
   *
   * @param usual the separator that the file's name suggests
   */
  static CsvDialect detect(String sample, char usual, @Nullable Character given) {
    // One column of numbers with decimal commas, under a heading.
    char first =
        given != null
            ? given
            : sample.contains(",") && NUMBERS_WITH_COMMAS.matcher(sample).matches() ? ';' : usual;
    CsvDialect best = new CsvDialect(first, Quoting.DOUBLE, false);
    double bestScore = -1;
    String separators =
        given != null || first != usual
            ? "" + first
            : first + SEPARATORS.replace("" + first, "") + WEAK_SEPARATORS;
    for (int i = 0; i < separators.length(); i++) {
      char separator = separators.charAt(i);
      boolean weak = separator != first && WEAK_SEPARATORS.indexOf(separator) >= 0;
      if (separator != first && (sample.indexOf(separator) < 0 || (weak && bestScore > 0.5))) {
        continue;
      }
      for (CsvDialect dialect : candidates(sample, separator)) {
        double score = dialect.score(sample, separator == first, weak);
        if (score > bestScore + 0.005) {
          best = dialect;
          bestScore = score;
        }
      }
    }
    return best;
  }

  private static List<CsvDialect> candidates(String sample, char separator) {
    boolean padded =
        sample.lines().findFirst().orElse("").contains(separator + " ")
            && (separator == ' '
                || count(sample, separator + " ") >= 0.95 * count(sample, "" + separator));
    return Stream.of(Quoting.values())
        .filter(
            quoting ->
                switch (quoting) {
                  case DOUBLE -> true;
                  case BACKSLASH -> sample.contains("\\\"");
                  case SINGLE ->
                      sample.contains(separator + "'") || sample.contains("'" + separator);
                  case SPACED -> sample.contains(" \"") || sample.contains("\" ");
                  case STRAY, NONE -> sample.contains("\"");
                })
        .map(quoting -> new CsvDialect(separator, quoting, padded))
        .toList();
  }

  private static int count(String text, String part) {
    return (text.length() - text.replace(part, "").length()) / part.length();
  }

  /** From 0 to 1, or below that if the text cannot be in this dialect. */
  private double score(String sample, boolean isDefault, boolean weak) {
    List<List<String>> rows = new ArrayList<>();
    try {
      // The sample may end inside a quoted field.
      for (CsvRecord row : reader(new StringReader(sample), sample.length() >= MIN_CUT_SAMPLE)) {
        List<String> cells = List.of(cells(row));
        if (!String.join("", cells).isBlank()
            && rows.add(cells)
            && rows.size() == MAX_SCORED_ROWS) {
          break;
        }
      }
    } catch (CsvParseException e) {
      return -2;
    }
    // A separator that only ends lines makes no columns.
    if (rows.stream().allMatch(row -> row.stream().skip(1).allMatch(String::isBlank))) {
      return isDefault ? SINGLE_COLUMN_SCORE : -2;
    }
    Map<Integer, Long> widths =
        rows.stream()
            .filter(row -> row.size() > 1)
            .collect(Collectors.groupingBy(List::size, Collectors.counting()));
    double regular =
        (double) widths.values().stream().mapToLong(Long::longValue).max().orElse(0)
            / Math.max(1, rows.size());
    boolean firstSplits = !rows.isEmpty() && rows.getFirst().size() > 1;
    List<String> cells = rows.stream().flatMap(List::stream).toList();
    if (weak
        ? !firstSplits || regular < 0.95 || rows.size() < 2 || !isMachineWritten(cells, sample)
        : !isDefault && regular < 0.5 && !firstSplits) {
      return -2;
    }
    double clean =
        (double) cells.stream().filter(this::isClean).count() / Math.max(1, cells.size());
    // Quotes that are read as text can make rows even by chance.
    return regular * (1 + clean) / 2 * (quoting == Quoting.NONE ? 0.95 : 1)
        + (firstSplits ? 0.02 : 0);
  }

  private boolean isMachineWritten(List<String> cells, String sample) {
    return sample.contains("\"" + separator + "\"")
        || cells.stream().filter(cell -> GridRow.kind(cell) == GridRow.CellKind.NUMBER).count() * 4
            >= cells.size();
  }

  /** A wrong dialect leaves the right one's separators and quotes in the cells. */
  private boolean isClean(String cell) {
    if (cell.isEmpty()) {
      return true;
    }
    for (char quote : new char[] {'"', '\''}) {
      if (quote != quoting.quote
          && (cell.charAt(0) == quote || cell.charAt(cell.length() - 1) == quote)) {
        return false;
      }
    }
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      boolean inProse = i + 1 < cell.length() && cell.charAt(i + 1) == ' ' && c != '\t';
      if (c != separator && SEPARATORS.indexOf(c) >= 0 && !inProse) {
        return c == ','
            && GridRow.kind(cell.strip()) == GridRow.CellKind.NUMBER
            && count(cell, ",") < 4;
      }
    }
    return true;
  }

  CsvReader<CsvRecord> reader(Reader text, boolean mayEndInQuotes) {
    boolean repaired =
        quoting == Quoting.BACKSLASH || quoting == Quoting.STRAY || quoting == Quoting.SINGLE;
    return CsvReader.builder()
        .fieldSeparator(separator)
        .quoteCharacter(quoting.quote)
        .skipEmptyLines(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .allowUnclosedQuote(mayEndInQuotes)
        .trimWhitespacesAroundQuotes((padded && separator != ' ') || quoting == Quoting.SPACED)
        .ofCsvRecord(
            repaired
                ? new QuoteEscapingReader(text, this, quoting.quote, quoting != Quoting.STRAY)
                : text);
  }

  /** Without the padding. */
  String[] cells(CsvRecord row) {
    String[] cells = new String[row.getFieldCount()];
    for (int i = 0; i < cells.length; i++) {
      String cell = row.getField(i);
      cells[i] = padded && i > 0 && cell.startsWith(" ") ? cell.substring(1) : cell;
    }
    return padded && separator == ' '
        ? Stream.of(cells).filter(cell -> !cell.isEmpty()).toArray(String[]::new)
        : cells;
  }

  List<String> notes(char usual) {
    String name =
        separator == '\t'
            ? "tab"
            : separator == ' ' ? "space" : "'" + separator + (padded ? " '" : "'");
    return Stream.of(separator == usual && !padded ? "" : "separator " + name, quoting.note)
        .filter(note -> !note.isEmpty())
        .toList();
  }
}
