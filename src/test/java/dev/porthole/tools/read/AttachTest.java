package dev.porthole.tools.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.sqlite.ffi.Connection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AttachTest {
  private static final String TABLE = "CREATE TABLE t(v); INSERT INTO t VALUES ('%s');";
  private static final String WAL = "PRAGMA journal_mode = WAL;";
  private static final String BOTH = "SELECT a.v, b.v FROM main.t a, old.t b";
  private static final List<String> OLD = List.of("old");

  @RegisterExtension final Harness harness = new Harness();

  private Server serve(String oldScript, Object... options) {
    harness.database("new.db", TABLE.formatted("new"));
    harness.database("old.db", oldScript);
    return harness.serve(
        Stream.concat(Stream.of("--db", "new.db", "--db", "old.db"), Stream.of(options)).toArray());
  }

  @Test
  void aDatabaseIsASchemaForThatCallAlone() {
    Server server = serve(TABLE.formatted("old") + "CREATE VIEW w AS SELECT v FROM t");
    assertThat(server.rows(BOTH, "attach", OLD)).isEqualTo("[[\"new\",\"old\"]]");
    assertThat(server.rows("SELECT * FROM t, old.w", "attach", "old"))
        .isEqualTo("[[\"new\",\"old\"]]");
    assertThat(server.rows("PRAGMA old.table_info(w)", "attach", OLD)).contains("\"v\"");
    assertThat(server.refusal(BOTH)).startsWith("SQL error:");
    assertThat(server.ok("list_tables")).doesNotContainPattern("\\bw\\b");
  }

  @Test
  void aMisspeltTableGetsTheAttachedDatabasesNames() {
    Server server = serve("CREATE TABLE orders(v)");
    assertThat(server.refusal("SELECT * FROM OLD.ordrs", "attach", OLD))
        .endsWith("Did you mean orders?");
    assertThat(server.refusal("SELECT * FROM old.orders")).contains("named in attach");
  }

  @Test
  void tooManyDatabasesAreAnInvalidArgument() {
    List<String> names =
        IntStream.range(0, 11).mapToObj(i -> harness.file(i + ".db", "").toString()).toList();
    assertThat(serve("", "--allow-dir", ".").refusal("SELECT 1", "attach", names))
        .startsWith("Invalid argument: attach takes at most 10");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM old.t",
        "WITH x AS (SELECT 1) INSERT INTO old.t SELECT * FROM x",
        "DROP TABLE old.t",
        "PRAGMA old.user_version = 5",
        "PRAGMA old.journal_mode = WAL",
        "VACUUM old",
        "DETACH old",
        "ATTACH 'x.db' AS x"
      })
  void anAttachedDatabaseIsOnlyRead(String sql) {
    Server server = serve(TABLE.formatted("old"), "--allow-schema-changes");
    Map<Path, String> before = harness.fingerprint();
    assertThat(server.refusal(sql, "attach", OLD)).startsWith("Blocked:");
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @Test
  void aPathMustLeadIntoAnAllowedFolder() throws IOException {
    harness.database("open/a #1%.db", TABLE.formatted("allowed"));
    Path outside = harness.database("outside.db", TABLE.formatted("outside"));
    Files.createSymbolicLink(harness.folder().resolve("open/link.db"), outside);
    Server server = serve("", "--allow-dir", "open");
    Map<Path, String> before = harness.fingerprint();
    assertThat(server.rows("SELECT * FROM a__1_.t", "attach", List.of("open/a #1%.db")))
        .isEqualTo("[[\"allowed\"]]");
    for (String path :
        List.of(
            outside.toString(),
            "open/../outside.db",
            "open/link.db",
            "file:" + outside + "?mode=rw")) {
      assertThat(server.refusal("SELECT 1", "attach", List.of(path)))
          .as(path)
          .matches("(?s)(Blocked|Not found):.*");
    }
    assertThat(server.refusal("SELECT 1", "attach", List.of("open/absent.db")))
        .startsWith("Unavailable:")
        .contains("absent.db");
    assertThat(server.refusal("SELECT 1", "attach", List.of("olf")))
        .startsWith("Not found:")
        .contains("old");
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @Test
  void aClosedWalDatabaseGainsNoSideFiles() {
    Server server = serve(WAL + TABLE.formatted("old"));
    Map<Path, String> before = harness.fingerprint();
    assertThat(server.rows(BOTH, "attach", OLD)).isEqualTo("[[\"new\",\"old\"]]");
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @Test
  void aLiveWritersCommittedRowsAreSeenAndItsOthersAreNot() {
    Server server = serve(WAL + TABLE.formatted("old"));
    try (Connection writer = Harness.connect(harness.folder().resolve("old.db"))) {
      Harness.direct(writer, "UPDATE t SET v = 'committed'; BEGIN; UPDATE t SET v = 'pending'");
      assertThat(server.rows(BOTH, "attach", OLD)).isEqualTo("[[\"new\",\"committed\"]]");
      Harness.direct(writer, "COMMIT");
      assertThat(server.rows(BOTH, "attach", OLD)).isEqualTo("[[\"new\",\"pending\"]]");
    }
  }

  @Test
  void aWalCopiedWithoutItsIndexIsReadOnEitherSideAndLeftAsItWas() throws IOException {
    Path live = harness.database("live.db", WAL + TABLE.formatted("stale"));
    try (Connection writer = Harness.connect(live)) {
      Harness.direct(writer, "UPDATE t SET v = 'logged'");
      Files.copy(live, harness.folder().resolve("copy.db"));
      Files.copy(Path.of(live + "-wal"), harness.folder().resolve("copy.db-wal"));
    }
    Server server = serve(WAL + TABLE.formatted("old"), "--db", "copy.db");
    Map<Path, String> before = harness.fingerprint();
    assertThat(server.rows("SELECT * FROM copy.t, old.t", "attach", List.of("copy", "old")))
        .isEqualTo("[[\"logged\",\"old\"]]");
    assertThat(server.rows(BOTH, "database", "copy", "attach", OLD))
        .isEqualTo("[[\"logged\",\"old\"]]");
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @Test
  void aFileThatCannotBeAttachedIsNamedWithTheCause() {
    harness.file("text.db", "not a database, though long enough to have a header".repeat(20));
    Server server =
        serve("PRAGMA encoding = 'UTF-16le';" + TABLE.formatted("old"), "--db", "text.db");
    assertThat(server.refusal("SELECT 1", "attach", List.of("text")))
        .startsWith("Unavailable:")
        .contains("text.db");
    assertThat(server.refusal(BOTH, "attach", OLD))
        .startsWith("Unavailable: old")
        .contains("encoding");
  }

  @Test
  void aFileAndTheMemoryDatabaseCanEachBeAttachedToTheOther() {
    Server server =
        harness.serve(
            "--db",
            harness.database("CREATE TABLE t(a); INSERT INTO t VALUES (7)"),
            "--allow-schema-changes");
    server.ok("execute", "sql", "CREATE TABLE m AS SELECT 5 AS b", "database", ":memory:");
    assertThat(server.rows("SELECT a, b FROM test.t, m", "database", ":memory:", "attach", "test"))
        .isEqualTo("[[7,5]]");
    assertThat(server.rows("SELECT a, b FROM t, memory.m", "attach", ":memory:"))
        .isEqualTo("[[7,5]]");
  }

  @Test
  void aLockedDatabaseIsNamed() {
    Server server = serve(TABLE.formatted("old"), "--timeout", 1);
    try (Connection writer = Harness.connect(harness.folder().resolve("old.db"))) {
      Harness.direct(writer, "BEGIN EXCLUSIVE");
      assertThat(server.refusal(BOTH, "attach", OLD))
          .startsWith("Unavailable:")
          .contains("old.db is still locked");
    }
  }

  @Test
  void aSchemaNameThatIsTakenIsRefused() {
    harness.database("open/main.db", "");
    harness.database("open/old.db", "");
    Server server = serve(TABLE.formatted("old"), "--allow-dir", "open");
    assertThat(server.refusal("SELECT 1", "attach", List.of("open/main.db")))
        .startsWith("Invalid argument:");
    assertThat(server.refusal("SELECT 1", "attach", List.of("old", "open/old.db")))
        .startsWith("Invalid argument:");
    assertThat(server.rows("SELECT * FROM new.t, old.t", "attach", List.of("old", "OLD", "new")))
        .isEqualTo("[[\"new\",\"old\"]]");
  }

  @Test
  void aPolicyOnEitherSideForbidsIt() {
    harness.database("open.db", "CREATE TABLE u(x)");
    harness.database("private.db", TABLE.formatted("secret"));
    harness.file(
        "p.toml",
        """
        [databases.open]
        path = 'open.db'
        [databases.private]
        path = 'private.db'
        mask = ['t.v']
        """);
    Server server = harness.serve("--config", "p.toml", "--allow-dir", ".");
    assertThat(server.refusal("SELECT * FROM t", "attach", List.of("private")))
        .startsWith("Blocked:");
    assertThat(server.refusal("SELECT * FROM t", "attach", List.of("./private.db")))
        .startsWith("Blocked:");
    assertThat(server.refusal("SELECT * FROM t", "database", "private", "attach", List.of("open")))
        .startsWith("Blocked:");
  }
}
