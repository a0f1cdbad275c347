package dev.porthole.render.file;

import dev.porthole.database.Failure;
import dev.porthole.database.Rows;
import dev.porthole.database.Value;
import dev.porthole.render.Cells;
import dev.porthole.text.Wording;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/**
 * A workbook of several sheets. A column's type and width depend on its last row, so the rows wait
 * in a spool, and the workbook is written once the database has been let go.
 */
public final class Report {
  private final DataOutputStream spool;
  private final SheetNames names = new SheetNames();
  private final List<ReportSheet> sheets = new ArrayList<>();

  public Report(OutputStream spool) {
    this.spool = new DataOutputStream(spool);
  }

  /** Starts the next sheet, for the rows of this result. */
  public RowWriter add(String name, Rows rows) {
    ReportSheet sheet = new ReportSheet(name, rows);
    sheets.add(sheet);
    return sheet;
  }

  /** Each sheet's name, as it is in the workbook. */
  public List<String> sheetNames() {
    return sheets.stream().map(sheet -> sheet.name).toList();
  }

  /** Writes the workbook from what was spooled, and gives the notes on each sheet. */
  public List<List<String>> write(InputStream spooled, OutputStream out, Runnable afterRow)
      throws IOException {
    Workbook book = SheetWriter.workbook(out);
    DataInputStream in = new DataInputStream(spooled);
    List<List<String>> notes = new ArrayList<>();
    for (ReportSheet sheet : sheets) {
      try {
        notes.add(sheet.copy(in, book.newWorksheet(sheet.name), afterRow));
      } catch (Failure e) {
        throw inSheet(sheet.wanted, e);
      }
    }
    book.finish();
    return notes;
  }

  /** The same failure, saying which sheet it is about. */
  public static Failure inSheet(String name, Failure failure) {
    return new Failure(failure.kind(), "sheet " + quoted(name) + ": " + failure.reason());
  }

  private static String quoted(String name) {
    return '"' + Cells.oneLine(Wording.excerpt(name, 60)) + '"';
  }

  private final class ReportSheet implements RowWriter {
    private final String wanted;
    private final String name;
    private final List<String> columns;
    private final List<ReportColumn> styles;
    private int count;

    ReportSheet(String wanted, Rows rows) {
      this.wanted = wanted;
      name = names.add(wanted);
      columns = rows.columns();
      styles =
          IntStream.range(0, columns.size())
              .mapToObj(at -> new ReportColumn(rows.isTemporal(at)))
              .toList();
    }

    @Override
    public void write(List<Value> row) throws IOException {
      SheetWriter.requireRoom(++count);
      for (int column = 0; column < row.size(); column++) {
        styles.get(column).see(row.get(column));
        RowSpool.write(spool, row.get(column));
      }
    }

    @Override
    public void finish() throws IOException {
      spool.flush();
    }

    @Override
    public List<String> notes() {
      List<String> notes = new ArrayList<>();
      if (!name.equals(wanted)) {
        notes.add("Renamed from " + quoted(wanted) + " to be a valid and distinct sheet name.");
      }
      for (int column = 0; column < columns.size(); column++) {
        long strays = styles.get(column).strays();
        if (strays > 0) {
          notes.add(
              "%s has no date cells, as it also holds %s other than ISO dates."
                  .formatted(quoted(columns.get(column)), Wording.count(strays, "value")));
        }
      }
      return notes;
    }

    List<String> copy(DataInputStream in, Worksheet sheet, Runnable afterRow) throws IOException {
      SheetWriter writer = new SheetWriter(sheet, columns, styles);
      for (int done = 0; done < count; done++) {
        List<Value> row = new ArrayList<>(columns.size());
        while (row.size() < columns.size()) {
          row.add(RowSpool.read(in));
        }
        writer.write(row);
        afterRow.run();
      }
      writer.formatHeldRows();
      if (!columns.isEmpty()) {
        sheet.setAutoFilter(0, 0, count, columns.size() - 1);
      }
      sheet.finish();
      return writer.notes();
    }
  }
}
