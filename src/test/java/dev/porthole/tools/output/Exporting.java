package dev.porthole.tools.output;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A server with an export folder, for each test. */
abstract class Exporting {
  static final String COUNTING = "WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s) ";

  @RegisterExtension final Harness harness = new Harness();
  Path out;
  Server server;

  @BeforeEach
  void serve() throws IOException {
    out = Files.createDirectory(harness.folder().resolve("out"));
    server =
        harness.serve(
            "--db",
            harness.database(Harness.numbers(5000)),
            "--export-dir",
            out,
            "--timeout",
            120,
            "--max-rows",
            5);
  }

  String export(String sql, String file) {
    return server.ok("export_query", "sql", sql, "file", file);
  }

  /** A part of a workbook, such as worksheets/sheet1. */
  static String part(Path workbook, String name) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(workbook)) {
      return Files.readString(zip.getPath("xl/" + name + ".xml"));
    }
  }

  static Map<String, String> sheet(String name, String sql) {
    return Map.of("name", name, "sql", sql);
  }

  String read(String file) throws IOException {
    return Files.readString(out.resolve(file));
  }
}
