package dev.porthole.tools.output;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.render.Format;
import dev.porthole.render.file.FileFormat;
import dev.porthole.render.file.RowWriter;
import dev.porthole.text.Wording;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;
import dev.porthole.tools.read.Pager;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.exc.JacksonIOException;

/** Every row of a query, streamed to a new file and past the conversation. */
public record ExportQuery(Pager pager) implements Tool {
  /** How much of the result is kept, to judge its hazards by. */
  private static final int PAGE_ROWS = 50;

  private static final int PAGE_TEXT = 300;

  private static final Definition DEFINITION =
      Definition.of(
          "export_query",
          Definition.Effect.EXPORTS,
          "Write every row of a read-only query to a new file in the export folder. Returns its"
              + " path, not the rows.",
          Parameter.SQL,
          Parameter.text("file", "A name ending in .csv, .jsonl or .xlsx.").required(),
          Parameter.PARAMS,
          Parameter.flag("raw", "CSV for a program: no BOM, no ' before formula-like text."));

  private record ExportSummary(long rows, int columns, List<String> notes) {}

  @Override
  public Definition definition() {
    return DEFINITION;
  }

  @Override
  public Answer run(Call call) {
    ExportTarget target =
        ExportTarget.of(
            requireNonNull(call.switches().exportFolder()), call.arguments().text("file"));
    ExportProgress progress = new ExportProgress(call.progress());
    try (AtomicFile atomicFile = new AtomicFile(target.file())) {
      ExportSummary written =
          call.read(session -> write(call, session, target.format(), atomicFile, progress));
      long bytes = atomicFile.publish(call.deadline());
      call.trace().rows(written.rows());
      String shape =
          Wording.count(written.rows(), "row")
              + " of "
              + Wording.count(written.columns(), "column");
      String file = target.file() + " (" + Wording.count(bytes, "byte") + ")";
      return Answer.of("Wrote " + shape + " to " + file + "." + Format.notes(written.notes()));
    } catch (IOException e) {
      throw unwritable(target, e);
    } catch (UncheckedIOException | JacksonIOException e) {
      throw unwritable(target, requireNonNull(e.getCause()));
    }
  }

  private ExportSummary write(
      Call call,
      Session session,
      FileFormat format,
      AtomicFile atomicFile,
      ExportProgress progress) {
    Query query = call.arguments().query();
    List<List<Value>> firstPage = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    long count = 0;
    int columns;
    try (Rows rows = session.query(query);
        OutputStream out = atomicFile.restart()) {
      columns = rows.columns().size();
      RowWriter writer = format.start(out, rows.columns(), call.arguments().flag("raw"));
      while (rows.next()) {
        call.deadline().check();
        writer.write(rows.row(Integer.MAX_VALUE));
        if (count < PAGE_ROWS) {
          firstPage.add(rows.row(PAGE_TEXT));
        }
        progress.reached(++count);
      }
      writer.finish();
      notes.addAll(rows.notes());
      notes.addAll(writer.notes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    notes.addAll(pager.hazards(call, session, query, firstPage));
    return new ExportSummary(count, columns, notes);
  }

  private static Failure unwritable(ExportTarget target, Throwable cause) {
    return Failure.unavailable(
        target.file()
            + " cannot be written ("
            + (cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage())
            + "). Check the folder's permissions and free space.");
  }
}
