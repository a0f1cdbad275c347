package dev.porthole.contract;

import dev.porthole.database.Engine;
import dev.porthole.insight.Messy;
import dev.porthole.mysql.MySqlFixture;
import dev.porthole.mysql.MySqlServer;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Trait;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.RegisterExtension;

class MySqlContractTest extends Contract {
  @RegisterExtension final MySqlFixture mysql = new MySqlFixture();

  @Override
  public Engine engine() {
    return EngineFixture.installed(Dialect.MYSQL);
  }

  @Override
  public String messy() {
    return Messy.resource("messy-mysql.sql");
  }

  /** The scripts are standard SQL, and their tests take text to be compared exactly. */
  @Override
  public String database(String script) {
    return mysql.database(
        "ALTER DATABASE %s COLLATE %s; SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES';"
                .formatted(
                    mysql.name(),
                    MySqlServer.isMariaDb() ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin")
            + script
                .replaceAll("(?<=name|country|status|Bob's\"\\(a) TEXT", " VARCHAR(40)")
                .replaceAll("(?i)bytea", "BLOB")
                .replaceAll("REFERENCES (team|member|\"select\")", "$0(id)"));
  }

  @Override
  public String sql(String standard) {
    return Pattern.compile("'[^']*'|\"((?:[^\"]|\"\")*)\"")
        .matcher(standard)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1) == null
                        ? found.group()
                        : dialect().quote(found.group(1).replace("\"\"", "\""))))
        .replace("AS DOUBLE PRECISION", "AS DOUBLE")
        .replaceAll("(?i)AS integer\\)", "AS SIGNED)");
  }

  /** InnoDB makes these indexes anyway, and a copy in SQLite should have them too. */
  @Override
  public String shop() {
    return super.shop() + "CREATE INDEX by_customer ON orders(customer_id);";
  }

  @Override
  public String awkward() {
    return super.awkward() + "CREATE INDEX by_parent ON \"[a]/b; --\"(\"%\");";
  }

  @Override
  public Set<Feature> lacks() {
    return MySqlServer.isMariaDb()
        ? EnumSet.complementOf(EnumSet.of(Feature.DELETE_RETURNING))
        : EnumSet.allOf(Feature.class);
  }

  /** MySQL's default mode is ONLY_FULL_GROUP_BY. */
  @Override
  public boolean has(Trait trait) {
    return super.has(trait) && (trait != Trait.BARE_COLUMNS || MySqlServer.isMariaDb());
  }

  @Override
  public String numbers(int rows) {
    String digits =
        "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5)";
    return "CREATE TABLE t(id INTEGER PRIMARY KEY, name TEXT); INSERT INTO t SELECT i, concat('n',"
        + " i) FROM (SELECT row_number() OVER () i"
        + " FROM %1$s a, %1$s b, %1$s c, %1$s d, %1$s e, %1$s f) s WHERE i <= %2$s; ANALYZE TABLE t;"
            .formatted(digits, rows);
  }

  /** Recursion is bounded here, and made whole before its first row. */
  @Override
  public String endlessRows() {
    return "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 900) SELECT"
        + " a.n FROM c a, c b, c d";
  }

  @Override
  public String endless() {
    return endlessRows().replace("a.n FROM", "sum(a.n + b.n + d.n + e.n) FROM c e,");
  }

  @Override
  public String typed() {
    return super.typed()
        .replace("UUID", "CHAR(36)")
        .replace("f REAL", "f FLOAT")
        .replace("TIMESTAMP WITH TIME ZONE", "DATETIME")
        .replace("ts TIMESTAMP", "ts DATETIME(1)")
        .replace("10:00:00+02", "08:00:00")
        .replace("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11");
  }
}
