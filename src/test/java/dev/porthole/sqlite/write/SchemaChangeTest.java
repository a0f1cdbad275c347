package dev.porthole.sqlite.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaChangeTest {
  @RegisterExtension final Harness harness = new Harness();

  private Server writer(String script, Object... options) {
    return harness.serve(
        Stream.concat(
                Stream.of("--db", harness.database(script), "--allow-schema-changes"),
                Stream.of(options))
            .toArray());
  }

  @Test
  void droppingATableOrAColumnCountsItsRows() {
    Server server = writer(WritesTest.SHOP, "--confirm-above", 1);
    assertThat(server.error("execute", "sql", "DROP TABLE people")).contains("expect_rows=4");
    assertThat(server.error("execute", "sql", "ALTER TABLE main.people DROP photo"))
        .contains("expect_rows=2");
    assertThat(server.error("execute", "sql", "CREATE TABLE copy AS SELECT * FROM pets"))
        .contains("expect_rows=2");
    assertThat(server.ok("execute", "sql", "CREATE TABLE IF NOT EXISTS pets(a)"))
        .contains("\"total_rows\":0");
    assertThat(server.ok("execute", "sql", "DROP TABLE people", "expect_rows", 4))
        .contains("cannot be undone");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE VIEW v AS SELECT \"nmae\" FROM people",
        "CREATE INDEX i ON people(\"nmae\")",
        "CREATE TABLE t(name CHECK (\"nmae\" <> ''))",
        "CREATE TRIGGER t AFTER INSERT ON log BEGIN DELETE FROM people WHERE \"nmae\" <> 'x'; END",
        "CREATE TRIGGER t AFTER UPDATE OF what ON log BEGIN INSERT INTO people(nmae) VALUES (1);"
            + " END",
        "CREATE TRIGGER t AFTER DELETE ON log BEGIN DELETE FROM nmae; END"
      })
  void aMisspeltNameIsNotStoredInTheSchema(String sql) {
    assertThat(writer(WritesTest.SHOP).error("execute", "sql", sql))
        .startsWith("SQL error:")
        .contains("nmae");
  }

  @Test
  void anOldTriggersDoubleQuotesDoNotStopARename() {
    Server server =
        writer(
            WritesTest.SHOP
                + "CREATE TRIGGER t AFTER DELETE ON pets BEGIN SELECT date(\"now\"); END;");
    server.ok("execute", "sql", "ALTER TABLE log RENAME TO diary");
    assertThat(server.rows("SELECT count(*) FROM diary")).isEqualTo("[[0]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO log VALUES (now())",
        "INSERT INTO pets VALUES (1)",
        "DELETE FROM sqlite_master",
        "SELECT load_extension('x')"
      })
  void aTriggerThatCouldNeverRunIsNotStored(String body) {
    Server server = writer(WritesTest.SHOP);
    assertThat(
            server.error(
                "execute",
                "sql",
                "CREATE TRIGGER t AFTER INSERT ON people BEGIN " + body + "; END"))
        .endsWith("Nothing was saved.");
    server.ok("execute", "sql", "INSERT INTO people(name) VALUES ('Cy')");
  }

  @Test
  void aNewTriggerMayStandBesideOneThatNeedsTheOwnersProgram() {
    assertThat(
            writer(
                    "CREATE TABLE t(a); CREATE TRIGGER theirs AFTER INSERT ON t BEGIN SELECT"
                        + " their_own(); END")
                .ok("execute", "sql", "CREATE TRIGGER ours AFTER INSERT ON t BEGIN SELECT 1; END"))
        .contains("\"saved\":true");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE t ADD k CHECK (k IS NULL OR json_valid(k))",
        "ALTER TABLE t ADD k AS (json_extract(j, '$.a'))",
        "ALTER TABLE t RENAME TO u"
      })
  void jsonAndFullTextSearchInTheSchemaDoNotStopAnAlter(String sql) {
    assertThat(
            writer(
                    "CREATE TABLE t(j); CREATE VIRTUAL TABLE f USING fts5(a); CREATE VIEW v AS"
                        + " SELECT a FROM f")
                .ok("execute", "sql", sql))
        .contains("\"saved\":true");
  }
}
