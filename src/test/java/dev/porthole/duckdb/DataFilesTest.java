package dev.porthole.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.database.Deadline;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.duckdb.ffi.DuckDbConnection;
import dev.porthole.duckdb.ffi.DuckDbHandle;
import dev.porthole.duckdb.load.FileSet;
import dev.porthole.duckdb.load.LoadedFiles;
import dev.porthole.duckdb.load.LoadedTable;
import dev.porthole.sql.Names;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataFilesTest {
  private static final String PLAIN_HEADER = "name,n,price,ratio,day,at,ok,spare\n";
  private static final String PLAIN_ROW =
      "\"a, b\",1,2.50,0.123456,2025-01-31,2025-01-31 10:00:00,true,\n";

  @RegisterExtension final Harness harness = new Harness();

  private Server serve(String name, String text, Object... options) {
    return harness.serve(
        Stream.concat(
                Stream.of("--timeout", 60, "--db", harness.file(name, text)), Stream.of(options))
            .toArray());
  }

  @Test
  void valuesAreDuckDbsOwnText() {
    assertThat(
            harness
                .serve("--db", ":duckdb:")
                .rows(
                    """
                    SELECT TIMESTAMP '2025-03-30 02:30:00', TIME '24:00:00', 'infinity'::DATE, 1.50, 1.1::FLOAT, 'nan'::DOUBLE,
                      170141183460469231731687303715884105727, sum(2), [1, NULL], {a: 'x'}, 'a' || chr(0), '\\xFF'::BLOB, true
                    """))
        .isEqualTo(
            """
            [["2025-03-30 02:30:00","24:00:00","infinity","1.50",1.1,"NaN","170141183460469231731687303715884105727",2,\
            "[1, NULL]","{'a': x}","a\\u0000",{"bytes":1,"hex":"ff"},true]]\
            """);
  }

  @Test
  void valuesAreBoundWithTheirTypes() {
    Server server = serve("t.csv", "day,n\n2025-01-31,1\n");
    assertThat(
            server.rows(
                "SELECT day + ?, n * ?, ? FROM t WHERE day = ? LIMIT ?",
                "params",
                List.of(1, new BigDecimal("0.10"), true, "2025-01-31", 1)))
        .isEqualTo("[[\"2025-02-01\",\"0.10\",true]]");
    assertThat(server.refusal("SELECT ?, nn FROM t", "params", List.of(1)))
        .contains("column 11", "Did you mean n?");
  }

  @Test
  void jsonKeepsItsNestingAndEveryKey() {
    Server server =
        serve(
            "t.jsonl",
            """
            {"id": 1, "user": {"name": "Ann", "tags": ["a"]}, "day": "2025-01-31", "odd": 1, "any": [1], "zip": "007"}
            {"id": 9007199254740993, "user": {"age": 1.5}, "day": null, "odd": "", "any": "x", "late": true}
            """);
    assertThat(server.ok("inspect_schema"))
        .contains("STRUCT(", "day DATE", "text, as it mixes", "\"any\" JSON");
    assertThat(
            server.rows(
                "SELECT id, t.user.name, t.user.tags[1], t.user.age, odd, \"any\", zip, late FROM"
                    + " t"))
        .isEqualTo(
            "[[1,\"Ann\",\"a\",null,\"1\",\"[1]\",\"007\",null],[\"9007199254740993\",null,null,1.5,\"\",\"\\\"x\\\"\",null,true]]");
  }

  @Test
  void jsonRowsAreFoundInsideAnObject() {
    Server server =
        serve("t.json", "{\"pages\": [1], \"items\": [{\"a\": 1}, {\"a\": 2}], \"next\": {}}");
    assertThat(server.ok("inspect_schema"))
        .contains("t (2 rows): rows from the key 'items', leaving out 'pages', 'next'");
  }

  @Test
  void aFileThatCannotBeReadIsNamedWithTheCause() {
    Map<String, String> causes =
        Map.of(
            "a.xls",
            "Save it as .xlsx",
            "b.parquet",
            "damaged",
            "c.duckdb",
            "damaged",
            "d.json",
            "not valid JSON at line 2",
            "e.xlsx",
            "not a workbook",
            "f.csv.gz",
            "damaged");
    causes.forEach(
        (name, cause) ->
            assertThat(serve(name, "[1,\nwhat").refusal("SELECT 1"))
                .startsWith("Unavailable:")
                .contains(name, cause));
    assertThat(serve("g.csv", "").refusal("SELECT 1")).contains("empty");
    assertThat(serve("h.json", "[".repeat(100)).refusal("SELECT 1"))
        .startsWith("Too large:")
        .contains("64 deep");
    assertThat(harness.serve("--db", "none.csv").refusal("SELECT 1")).contains("missing");
  }

  @Test
  void aFolderFollowsItsFilesAndMarksABrokenOne() throws IOException {
    harness.file("data/t.csv", "a\n1\n");
    harness.file("data/T.json", "[{\"b\": 2}]");
    harness.file("data/bad.parquet", "no");
    harness.file("data/~$open.xlsx", "");
    Path data = harness.folder().resolve("data");
    Files.createDirectory(data.resolve("k=9"));
    DuckDbFiles.parquet(data.resolve("p[1].parquet"), "SELECT 1 AS k");
    DuckDbFiles.parquet(data.resolve("p1.parquet"), "SELECT 2 AS k");
    DuckDbFiles.database(data.resolve("d.duckdb"), "CREATE TABLE x AS SELECT 3 AS k");
    Files.createSymbolicLink(data.resolve("link.csv"), harness.file("secret.csv", "hunter2\n"));
    Server server = harness.serve("--db", data, "--timeout", 60);
    assertThat(server.ok("inspect_schema"))
        .contains("bad (unreadable: bad.parquet", "outside the folder")
        .doesNotContain("open", "hunter2");
    assertThat(server.rows("FROM \"p[1]\", d_x, t, t_2")).isEqualTo("[[1,3,2,1]]");
    assertThat(server.refusal("FROM bad")).startsWith("Unavailable:");
    harness.file("data/t.csv", "a\n5\n");
    harness.file("data/new.csv", "c\n6\n");
    Files.delete(data.resolve("T.json"));
    assertThat(server.rows("SELECT a, c FROM t, new")).isEqualTo("[[5,6]]");
    assertThat(server.refusal("FROM t_2")).startsWith("SQL error:");
  }

  @Test
  void aLargeParquetFileIsReadInPlaceAndAgainOnceItChanges() throws IOException {
    Path file = Files.createDirectory(harness.folder().resolve("k=9")).resolve("big[1].parquet");
    DuckDbFiles.parquet(file, "SELECT 1 AS k FROM range(300000)");
    Server server = harness.serve("--db", file, "--timeout", 60);
    assertThat(server.rows("SELECT sum(k) FROM \"big[1]\"")).isEqualTo("[[300000]]");
    assertThat(server.ok("profile_table", "table_name", "big[1]")).contains("300,000");
    DuckDbFiles.parquet(file, "SELECT 2 AS j FROM range(300000)");
    assertThat(server.rows("SELECT sum(j) FROM \"big[1]\"")).isEqualTo("[[600000]]");
  }

  /** A file of this size is first tried with DuckDB's own reader, and a small one never is. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        PLAIN_ROW,
        "x,007,1.125,0.12345678901234567890123,2025-02-30,2025-01-31 10:00:00Z,T,5\n",
        "x,1.5,,,,,,\n",
        "x,,1e2,,,,,\n",
        "x,,,,31 Jan 2025,,,\n",
        "x,,,,,,,5\n",
        ",,,,,,,\n" + PLAIN_HEADER + PLAIN_ROW,
        "Source: the till,,,,,,,\n",
        "x,2\n"
      })
  void aLargeCsvFileGivesTheTableThatASmallOneDoes(String end) {
    harness.file("data/large.csv", PLAIN_HEADER + PLAIN_ROW.repeat(36_000) + end);
    harness.file("data/small.csv", PLAIN_HEADER + PLAIN_ROW.repeat(600) + end);
    Server server = harness.serve("--db", "data", "--timeout", 60, "--no-hints");
    for (String sql : List.of("DESCRIBE %s", "SELECT DISTINCT * FROM %s ORDER BY ALL")) {
      assertThat(server.rows(sql.formatted("large")))
          .isEqualTo(server.rows(sql.formatted("small")));
    }
    assertThat(server.rows("SELECT (SELECT count(*) FROM large) - count(*) FROM small"))
        .isEqualTo("[[35400]]");
  }

  @Test
  void aLoadGoesOnAfterItsCallHasTimedOut() {
    Path file = harness.file("t.jsonl", "{\"a\": 1}\n".repeat(100_000));
    try (FileSet files = new FileSet(file, Map.of())) {
      assertThatThrownBy(() -> files.open(new Deadline(Duration.ofMillis(1))))
          .hasMessageContaining("ask again");
      try (LoadedFiles loaded = files.open(new Deadline(Duration.ofMinutes(1)))) {
        assertThat(loaded.tables()).extracting(LoadedTable::name).containsExactly("t");
      }
    }
  }

  @Test
  void aWorkbookThatWasExportedIsReadBack() {
    Server server =
        harness.serve("--db", ":memory:", "--export-dir", ".", "--allow-dir", ".", "--timeout", 60);
    server.ok(
        "export_query",
        "sql",
        "SELECT '=1+1' AS a, 2.5 AS b, 'x' || char(13) || 'y' AS c",
        "file",
        "out.xlsx");
    String table = server.query("SHOW TABLES", "database", "out.xlsx").at("/rows/0/0").asString();
    assertThat(server.rows("FROM " + Names.quote(table), "database", "out.xlsx"))
        .startsWith("[[\"=1+1\",\"2.5\",\"x\\");
  }

  @Test
  void aSqliteFileIsKnownByItsHeaderWhateverItsName() {
    assertThat(
            harness
                .serve("--db", harness.database("x.csv", "CREATE TABLE t(a)"))
                .ok("inspect_schema"))
        .startsWith("SQLite");
  }

  @Test
  void anAllowedFolderOffersItsDataFilesButNoHiddenOne() {
    harness.file("in/o.csv", "a\n1\n");
    harness.file("in/.tool/config.json", "{\"token\": \"hunter2\"}");
    Server server = harness.serve("--allow-dir", "in");
    assertThat(server.ok("inspect_schema")).contains("o.csv").doesNotContain("config");
    assertThat(server.rows("FROM o", "database", "o.csv")).isEqualTo("[[1]]");
    for (String hidden : List.of("in/.tool/config.json", "in/.tool")) {
      assertThat(server.refusal("FROM config", "database", hidden)).startsWith("Blocked:");
    }
  }

  @Test
  void aPolicyForEveryDatabaseKeepsDataFilesClosed() {
    harness.file("o.csv", "name\nhunter2\n");
    Server server = harness.serve("--allow-dir", ".", "--mask", "*.name");
    assertThat(server.refusal("FROM o", "database", "o.csv")).startsWith("Blocked:");
    assertThat(server.refusal("FROM o.o", "database", ":duckdb:", "attach", "o.csv"))
        .startsWith("Blocked:");
  }

  @Test
  void aWrongReadingOptionNamesItsLine() {
    harness.file("p.toml", "[databases.t]\npath = 't.csv'\ndate_format = 'dd/mm/yyyy'");
    assertThat(harness.run("--check", "--config", "p.toml").err())
        .contains("line 3", "date_format must be");
  }

  @Test
  void aNestedNumberKeepsEveryDigit() {
    assertThat(serve("t.json", "[{\"o\": {\"k\": [0.1234567890123456789012]}}]").rows("FROM t"))
        .contains("0.1234567890123456789012");
  }

  @Test
  void aLongValueGivesItsLengthAndIsWholeWhenItIsWanted() {
    String sql = "SELECT repeat('é😀', 50000), repeat('a', 70000)::BLOB, 1 FROM range(2)";
    String row =
        "[\"é😀é… (100000 chars)\",{\"bytes\":70000,\"hex\":\"" + "61".repeat(32) + "\"},1]";
    Server server = harness.serve("--db", ":duckdb:", "--max-cell-chars", 3);
    assertThat(server.rows(sql)).isEqualTo("[" + row + "," + row + "]");
    List<List<Value>> whole =
        server
            .service()
            .sources()
            .choose("")
            .database()
            .read(
                new Deadline(Duration.ofMinutes(1)),
                session -> session.query(new Query(sql)).all());
    assertThat(whole.getLast())
        .containsExactly(
            new Value.Text("é😀".repeat(50_000)),
            new Value.Blob("a".repeat(70_000).getBytes(UTF_8), 70_000),
            new Value.Int(1));
  }

  @Test
  void aBackslashInANameLeadsToNoOtherFile() {
    DuckDbFiles.parquet(harness.folder().resolve("out[1].parquet"), "SELECT 'hunter2'");
    assertThat(serve("in/..\\out[1].parquet", "").error("inspect_schema")).contains("backslash");
  }

  @Test
  void aDatabaseInAFolderIsReadOnceItsWriterHasLeft() throws InterruptedException {
    Path file =
        DuckDbFiles.database(
            harness.folder().resolve("d.duckdb"),
            "CREATE TABLE t AS SELECT 1; CREATE VIEW v AS FROM t");
    Server server = harness.serve("--db", harness.folder());
    try (DuckDbHandle duckDb = new DuckDbHandle();
        DuckDbConnection writer = duckDb.connect()) {
      writer.execute("ATTACH " + Names.literal(file.toString()));
      assertThat(server.ok("inspect_schema")).contains("in use");
    }
    Thread.sleep(1_000);
    assertThat(server.ok("inspect_schema")).contains("d_t (1 row): the views of d.duckdb");
  }

  @Test
  void jsonAsPythonWritesItIsRead() {
    Server server =
        serve("t.json", "// exported\n[{\"a\": NaN, \"o\": {\"b\": Infinity}}, {\"a\": 1.5},]");
    assertThat(server.rows("SELECT a FROM t")).isEqualTo("[[\"NaN\"],[\"1.5\"]]");
    assertThat(server.ok("inspect_schema")).contains("no number type holds");
  }
}
