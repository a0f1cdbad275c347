package dev.porthole.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Server;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Every engine can be compared with a SQLite copy, from either side, and with itself. */
interface ComparisonContract extends EngineFixture {
  /** A row of each common type, in the spelling of the engine under test. */
  default String typed() {
    return """
    CREATE TABLE typed(id UUID PRIMARY KEY, n NUMERIC(30, 20), f REAL, ok BOOLEAN, d DATE, ts TIMESTAMP,
      tz TIMESTAMP WITH TIME ZONE, t TIME, doc JSON, big BIGINT, bytes BYTEA);
    INSERT INTO typed VALUES ('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 0.12345678901234567890, 0.1, TRUE, '2025-01-31',
      '2025-01-31 10:00:00.5', '2025-01-31 10:00:00+02', '09:30:00', '{"a": 1.0, "b": [null]}', 9007199254740993, 'abc');
    """;
  }

  private Server besideCopy(String script, String copy) {
    return serve(script, "--db", harness().database("copy.db", copy), "--timeout", 60);
  }

  private static String counts(Server server, String database, String other, String table) {
    JsonNode found =
        server.json("compare_databases", "database", database, "other", other, "table_name", table);
    return found.get("added") + " " + found.get("removed") + " " + found.get("changed");
  }

  @Test
  default void aCopyOfTheSchemaDiffersOnlyInWhatWasChanged() {
    Server server =
        besideCopy(
            shop(),
            shop().replace("customers", "Customers").replace("orders_by_status", "renamed")
                + "DELETE FROM orders WHERE id = 3; ALTER TABLE orders ADD note TEXT; CREATE TABLE"
                + " extra(a)");
    assertThat(server.ok("compare_databases", "other", "copy"))
        .contains(
            """
            differences in 2 of 4 tables.
            Only in copy: extra
            orders: rows 3 -> 2; added column note TEXT
            """);
    assertThat(server.ok("compare_databases", "other", "main_db"))
        .contains("no differences found in 3 tables", "the same database");
  }

  @Test
  default void valuesAreComparedByMeaning() {
    String copy =
        """
        CREATE TABLE typed(ID TEXT PRIMARY KEY, n REAL, f REAL, ok INTEGER, d TEXT, ts TEXT, tz TEXT, t TEXT, doc TEXT,
          big INTEGER, bytes BLOB);
        INSERT INTO typed VALUES ('A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', 0.12345678901234568, 0.1, 1, '2025-01-31',
          '2025-01-31T10:00:00.500', '2025-01-31T08:00:00Z', '09:30', '{"b":[null],"a":1}', 9007199254740992, x'616263');
        """;
    Server server = besideCopy(typed(), copy);
    JsonNode found = server.json("compare_databases", "other", "copy", "table_name", "typed");
    assertThat(found.get("examples")).hasSize(1);
    assertThat(found.at("/examples/0/before")).hasToString("{\"big\":\"9007199254740993\"}");
  }

  @Test
  default void rowsAreMatchedWhateverOrderEachSideKeeps() {
    Server server =
        besideCopy(
            "CREATE TABLE k(a VARCHAR(9), b INTEGER, v TEXT, PRIMARY KEY (a, b)); INSERT INTO k"
                + " VALUES ('a', 10, 'x'), ('a', 9, 'x'), ('B', 1, 'x'), ('é', 1, NULL), ('_', 1,"
                + " 'gone')",
            "PRAGMA encoding = 'UTF-16le'; CREATE TABLE k(a TEXT COLLATE NOCASE, b TEXT, v, PRIMARY"
                + " KEY (b, a DESC)) WITHOUT ROWID; INSERT INTO k VALUES ('a', 10, 'x'), ('a', 9,"
                + " 'x'), ('B', 1, 'x'), ('é', 1, ''), ('Ā', 1, 'new'), ('z', 1, 'new')");
    assertThat(counts(server, "main_db", "copy", "k")).isEqualTo("2 1 1");
    assertThat(counts(server, "copy", "main_db", "k")).isEqualTo("1 2 1");
    assertThat(counts(server, "main_db", "main_db", "k")).isEqualTo("0 0 0");
  }

  @Test
  default void awkwardNamesCanBeCompared() {
    Server server = besideCopy(awkward(), awkward());
    for (String table : AWKWARD_TABLES) {
      assertThat(counts(server, "main_db", "copy", table)).as(table).isEqualTo("0 0 0");
    }
    assertThat(server.ok("compare_databases", "other", "copy")).contains("no differences found");
  }
}
