package dev.porthole.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.render.Cells;
import dev.porthole.render.Json;
import dev.porthole.tools.call.Trace;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One JSON line for each call. The file is opened for each, so it can be rotated at any time. */
final class AuditLog {
  private final Path file;

  AuditLog(Path file) {
    this.file = file;
  }

  /** Before a call. Only a write proves that the disk has room, and JSON ignores a space. */
  void requireWritable() {
    write(" ");
  }

  void append(Instant began, String tool, Trace trace, String outcome) {
    String sql = trace.sql();
    Map<String, @Nullable Object> line = new LinkedHashMap<>();
    line.put("time", began.truncatedTo(ChronoUnit.MILLIS).toString());
    line.put("tool", tool);
    line.put("database", trace.database());
    line.put("sql", sql == null ? null : Cells.plain(new Value.Text(sql).cut(Query.MOST_BYTES)));
    line.put("outcome", outcome);
    line.put("rows", trace.rows());
    line.put("ms", Duration.between(began, Instant.now()).toMillis());
    write(Json.write(line) + "\n");
  }

  /** In one write, so that two processes sharing the file never mix their lines. */
  private synchronized void write(String text) {
    try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw Failure.blocked(
          "the audit log "
              + file
              + " cannot be written ("
              + e.getMessage()
              + "), so calls are refused. Fix it, or change --audit-log.");
    }
  }
}
