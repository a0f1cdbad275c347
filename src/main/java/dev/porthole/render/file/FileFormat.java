package dev.porthole.render.file;

import dev.porthole.sql.Names;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds of file that rows can be written as, each named for its extension. */
public enum FileFormat {
  CSV,
  JSONL,
  XLSX;

  /** The format that a file's name asks for, in any letter case. */
  public static Optional<FileFormat> of(String name) {
    return Stream.of(values())
        .filter(format -> Names.fold(name).endsWith("." + Names.fold(format.name())))
        .findFirst();
  }

  /**
   * Starts a file.
   *
   * @param raw whether a CSV is for a program, and so needs no guard against spreadsheets
   */
  public RowWriter start(OutputStream out, List<String> columns, boolean raw) throws IOException {
    return switch (this) {
      case CSV -> new CsvWriter(out, columns, raw);
      case JSONL -> new JsonLinesWriter(out, columns);
      case XLSX -> new SheetWriter(out, columns);
    };
  }
}
