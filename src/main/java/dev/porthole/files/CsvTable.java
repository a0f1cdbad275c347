package dev.porthole.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.porthole.database.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A file of delimited text. */
public final class CsvTable extends GridTable {

  /** Excel reads the separator from such a first line. */
  private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=(.)\"?[,;]*+\\R");

  private final TextFile file;
  private final char usual;
  private final long lastLine;
  private final boolean declaresSeparator;
  private final boolean startsWithQuotes;
  private CsvDialect dialect;

  public CsvTable(Path path, ReadOptions options) throws IOException {
    this(path, options, Long.MAX_VALUE);
  }

  CsvTable(Path path, ReadOptions options, long lastLine) throws IOException {
    super(options);
    this.lastLine = lastLine;
    file = new TextFile(path, options);
    usual = DataFormat.extension(path).equals("tsv") ? '\t' : ',';
    String sample = sample();
    long nuls = (long) sample.length() - sample.replace("\0", "").length();
    if (nuls > 2 && nuls * 400 > sample.length()) {
      throw Failure.unavailable(
          "it is not text, or is UTF-16 with no byte order mark. Save it as CSV, or set encoding in"
              + " the configuration file.");
    }
    Matcher declared = SEPARATOR_LINE.matcher(sample);
    declaresSeparator = declared.lookingAt();
    startsWithQuotes = sample.contains("\"");
    Character separator = options.separator();
    if (declaresSeparator && separator == null) {
      separator = declared.group(1).charAt(0);
    }
    dialect =
        CsvDialect.detect(
            declaresSeparator ? sample.substring(declared.end()) : sample, usual, separator);
  }

  private String sample() throws IOException {
    try (BufferedReader text = file.open()) {
      char[] chars = new char[CsvDialect.SAMPLE_CHARS];
      int length = 0;
      for (int read;
          length < chars.length && (read = text.read(chars, length, chars.length - length)) > 0; ) {
        length += read;
      }
      return new String(chars, 0, length);
    }
  }

  @Override
  boolean readRows(Consumer<GridRow> rows) {
    long line = 0;
    try (BufferedReader text = file.open()) {
      int skipped = declaresSeparator && text.readLine() != null ? 1 : 0;
      for (CsvRecord row : dialect.reader(text, false)) {
        line = row.getStartingLineNumber() + skipped;
        if (line > lastLine) {
          break;
        }
        rows.accept(new GridRow(line, dialect.cells(row)));
      }
      return true;
    } catch (CsvParseException e) {
      if (e.getCause() instanceof Failure failure) {
        throw failure;
      }
      if (dialect.quoting() != CsvDialect.Quoting.DOUBLE) {
        throw Failure.unavailable(
            "the row after line %s opens a quote that it never closes, or has over 16 million characters or 16,384 cells. Mend that row."
                .formatted(line));
      }
      dialect =
          new CsvDialect(
              dialect.separator(),
              startsWithQuotes ? CsvDialect.Quoting.STRAY : CsvDialect.Quoting.NONE,
              dialect.padded());
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  char separator() {
    return dialect.separator();
  }

  boolean isPlain() {
    return dialect.quoting() == CsvDialect.Quoting.DOUBLE
        && !dialect.padded()
        && file.notes().isEmpty()
        && hasPlainLayout();
  }

  @Override
  boolean pointByDefault() {
    return dialect.separator() == ',';
  }

  @Override
  boolean isRagged(GridRow row, GridRow header) {
    return row.cells.length != header.cells.length
        && (row.cells.length < header.width() || row.width() > header.cells.length);
  }

  @Override
  List<String> sourceNotes() {
    return Stream.concat(file.notes().stream(), dialect.notes(usual).stream()).toList();
  }
}
