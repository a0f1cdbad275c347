package dev.porthole.sqlite.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.Harness;
import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.sql.Names;
import dev.porthole.sqlite.guard.ReadGuard.Layer;
import dev.porthole.sqlite.storage.Visit;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each layer must hold with the other three off. */
class LayersTest {
  private static final String SCHEMA =
      Harness.numbers(3)
          + """
          CREATE INDEX by_name ON t(name);
          CREATE VIRTUAL TABLE docs USING fts5(body); INSERT INTO docs VALUES ('a');
          CREATE VIRTUAL TABLE boxes USING rtree(id, x0, x1); INSERT INTO boxes VALUES (1, 0, 1);
          """;

  private static final List<String> CHANGES =
      List.of(
          "DELETE FROM t",
          "UPDATE t SET name = 'x' RETURNING id",
          "REPLACE INTO t VALUES (1, 'x')",
          "WITH x AS (SELECT 9) INSERT INTO t SELECT *, '' FROM x",
          "DROP TABLE t",
          "CREATE TABLE u(a)",
          "ALTER TABLE t ADD c",
          "INSERT INTO docs(docs) VALUES ('delete-all')",
          "INSERT INTO docs VALUES ('b')",
          "DELETE FROM boxes",
          "DELETE FROM boxes_node",
          "PRAGMA user_version = 5",
          "PRAGMA application_id(5)",
          "ANALYZE",
          "REINDEX",
          "VACUUM");

  @RegisterExtension final Harness harness = new Harness();
  private final Path file = harness.database(SCHEMA);

  /** With no open transaction, so that a change which gets through is saved. */
  private ReadGuard open(Set<Layer> layers) {
    Visit visit = new Visit(file.toUri().toASCIIString(), false, new Object(), () -> true);
    ReadGuard guard =
        ReadGuard.open(
            Harness.SQLITE, "test", visit, Map.of(), new Deadline(Duration.ofMinutes(1)), layers);
    guard.connection().runTrusted("COMMIT");
    return guard;
  }

  private static List<List<Value>> run(ReadGuard guard, String sql) {
    return guard.query(new Query(sql), List::of).all();
  }

  private void assertRefused(Layer layer, List<String> statements) {
    Map<Path, String> before = harness.fingerprint();
    try (ReadGuard guard = open(Set.of(layer))) {
      for (String sql : statements) {
        assertThatThrownBy(() -> run(guard, sql), "%s", sql).isInstanceOf(Failure.class);
      }
      assertThat(run(guard, "SELECT count(*) FROM t").getFirst()).containsExactly(new Value.Int(3));
    }
    assertThat(harness.fingerprint()).isEqualTo(before);
  }

  @Test
  void withNoLayerTheFileDoesChange() {
    Map<Path, String> before = harness.fingerprint();
    try (ReadGuard guard = open(Set.of())) {
      run(guard, CHANGES.getFirst());
    }
    assertThat(harness.fingerprint()).isNotEqualTo(before);
  }

  @ParameterizedTest
  @EnumSource
  void oneLayerKeepsTheFileUnchanged(Layer layer) {
    assertRefused(layer, CHANGES);
  }

  /** A read-only file and query_only stop none of these. */
  @ParameterizedTest
  @EnumSource(names = {"LEXER", "AUTHORIZER"})
  void twoLayersAlsoStopNewFilesAndSettings(Layer layer) {
    assertRefused(
        layer,
        List.of(
            "VACUUM INTO " + Names.literal(harness.folder().resolve("copy.db").toString()),
            "ATTACH " + Names.literal(harness.folder().resolve("new.db").toString()) + " AS other",
            "CREATE TEMP TABLE x(a)",
            "BEGIN EXCLUSIVE",
            "SAVEPOINT s",
            "PRAGMA journal_mode = WAL",
            "PRAGMA journal_mode = journal_mode",
            "PRAGMA writable_schema = 1",
            "PRAGMA optimize",
            "PRAGMA wal_checkpoint"));
  }

  @ParameterizedTest
  @EnumSource(names = {"LEXER", "AUTHORIZER"})
  void aPragmaIsStoppedBeforeItIsCompiled(Layer layer) {
    try (ReadGuard guard = open(Set.of(layer, Layer.QUERY_ONLY))) {
      assertThatThrownBy(() -> run(guard, "EXPLAIN PRAGMA query_only = 0"))
          .isInstanceOf(Failure.class);
      assertThat(run(guard, "PRAGMA query_only").getFirst()).containsExactly(new Value.Int(1));
    }
  }
}
