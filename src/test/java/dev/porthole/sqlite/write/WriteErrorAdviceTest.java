package dev.porthole.sqlite.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteErrorAdviceTest {
  @RegisterExtension final Harness harness = new Harness();
  private final Server server =
      harness.serve(
          "--allow-schema-changes",
          "--db",
          harness.database(
              """
              CREATE TABLE t(a, b); CREATE VIEW v AS SELECT a FROM t; CREATE TABLE loose(a);
              CREATE TABLE mismatched(a REFERENCES loose(a)); CREATE TABLE orphaned(a REFERENCES gone);
              """));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INSERT INTO t VALUES (1, 2) ON DUPLICATE KEY UPDATE b = 2 | ON CONFLICT
          MERGE INTO t USING v ON true | ON CONFLICT
          INSERT IGNORE INTO t VALUES (1, 2) | INSERT OR IGNORE
          COMMENT ON TABLE t IS 'x' | stores no comments
          INSERT INTO t VALUES (DEFAULT, 2) | Leave a column out
          UPDATE t SET t.a = 1 | without its table
          UPDATE t x JOIN v ON true SET x.a = 1 | SET ... FROM
          DELETE FROM t USING v | WHERE EXISTS
          CREATE TABLE n(id INT PRIMARY KEY AUTO_INCREMENT) | INTEGER PRIMARY KEY
          ALTER TABLE t MODIFY a TEXT | copy the rows
          DELETE FROM v | Write to its tables
          INSERT INTO mismatched VALUES (1) | missing or not unique
          INSERT INTO orphaned VALUES (1) | A foreign key of orphaned
          """)
  void aFailedWriteNamesTheNextStep(String sql, String advice) {
    assertThat(server.error("execute", "sql", sql)).startsWith("SQL error:").contains(advice);
  }
}
