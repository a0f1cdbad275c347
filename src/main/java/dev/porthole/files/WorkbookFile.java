package dev.porthole.files;

import dev.porthole.database.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** An xlsx workbook, with a table for each visible sheet. */
public final class WorkbookFile implements AutoCloseable {
  private static final int MAX_SHEETS = 500;

  private final ReadableWorkbook workbook;

  public WorkbookFile(Path path) throws IOException {
    workbook = new ReadableWorkbook(path.toFile(), new ReadingOptions(checkArchive(path), true));
  }

  /** Says whether the workbook has styles, which the reader cannot do without once asked. */
  private static boolean checkArchive(Path path) throws IOException {
    try (ZipFile zip = new ZipFile(path.toFile())) {
      if (zip.stream().mapToLong(ZipEntry::getSize).sum() > TextFile.MAX_BYTES) {
        throw TextFile.tooLarge();
      }
      return zip.stream().anyMatch(entry -> entry.getName().matches("(?i).*styles?\\d*\\.xml"));
    } catch (ZipException e) {
      try (InputStream in = Files.newInputStream(path)) {
        throw Failure.unavailable(
            ReadableWorkbook.isOLE2Header(Arrays.copyOf(in.readNBytes(8), 8))
                ? "it is encrypted, or an old .xls under another name. Save it as .xlsx with no"
                    + " password."
                : "it is damaged, or not a workbook. Open it in a spreadsheet and save it as"
                    + " .xlsx.");
      }
    }
  }

  /** By name, in the workbook's order. */
  public Map<String, DataTable> tables(ReadOptions options) {
    if (workbook.getSheets().count() > MAX_SHEETS) {
      throw Failure.tooLarge("it has over " + MAX_SHEETS + " sheets. Save it with fewer.");
    }
    Map<String, DataTable> tables = new LinkedHashMap<>();
    workbook
        .getSheets()
        .filter(WorkbookFile::isVisible)
        .forEach(
            sheet ->
                tables.put(sheet.getName(), new SheetTable(sheet, workbook.isDate1904(), options)));
    return tables;
  }

  public long hiddenSheets() {
    return workbook.getSheets().filter(sheet -> !isVisible(sheet)).count();
  }

  private static boolean isVisible(Sheet sheet) {
    return sheet.getVisibility() == SheetVisibility.VISIBLE;
  }

  @Override
  public void close() throws IOException {
    workbook.close();
  }
}
