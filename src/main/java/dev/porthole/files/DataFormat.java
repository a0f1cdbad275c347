package dev.porthole.files;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** The kinds of data file, known by the end of the name. */
public enum DataFormat {
  DELIMITED("csv|tsv"),
  JSON("json|jsonl|ndjson"),
  WORKBOOK("xlsx|xlsm"),
  /** Recognised only so that the refusal can say what to do. */
  OTHER_WORKBOOK("xls|xlsb|ods"),
  PARQUET("parquet"),
  DUCKDB("duckdb");

  private final String extensions;

  DataFormat(String extensions) {
    this.extensions = extensions;
  }

  public static Optional<DataFormat> of(Path file) {
    for (DataFormat format : values()) {
      if (("|" + format.extensions + "|").contains("|" + extension(file) + "|")
          && (!isGzipped(file) || format == DELIMITED || format == JSON)) {
        return Optional.of(format);
      }
    }
    return Optional.empty();
  }

  /** In lower case, and the one before any {@code .gz}. */
  public static String extension(Path file) {
    String name = unpackedName(file);
    int dot = name.lastIndexOf('.');
    return dot < 1 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  public static String stem(Path file) {
    String name = unpackedName(file);
    return name.lastIndexOf('.') < 1 ? name : name.substring(0, name.lastIndexOf('.'));
  }

  static boolean isGzipped(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  private static String unpackedName(Path file) {
    String name = String.valueOf(file.getFileName());
    return isGzipped(file) ? name.substring(0, name.length() - ".gz".length()) : name;
  }
}
