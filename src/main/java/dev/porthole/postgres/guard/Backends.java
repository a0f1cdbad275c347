package dev.porthole.postgres.guard;

import dev.porthole.database.support.SqlResource;

import dev.porthole.database.Value;
import dev.porthole.postgres.wire.Scripts;
import dev.porthole.sql.Dialect;
import dev.porthole.text.Wording;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Other sessions in words, as far as the role may see them. */
public record Backends(Transaction transaction) {
  private static final String HOLDER = SqlResource.read(Backends.class, "lock-holders.sql");
  private static final int MAX_SQL_LENGTH = 200;

  private static final String ACTIVITY =
      """
      SELECT usename, application_name, state, extract(epoch FROM now() - xact_start)::bigint,
        CASE WHEN state IS NOT NULL THEN query END
      FROM pg_stat_activity WHERE pid = $1\
      """;

  /** Whether the role may see what other roles' sessions do. */
  public boolean areVisible() {
    return transaction.value("SELECT pg_has_role('pg_read_all_stats', 'USAGE')").isTrue();
  }

  /** Who holds the lock that a statement waited for, as a sentence, or nothing if it is gone. */
  String lockHolder(String sql) {
    List<String> words = Dialect.POSTGRES.tokens(sql).stream().map(Identifiers::of).toList();
    List<List<Value>> found =
        transaction.select(
            HOLDER, Identifiers.array(words), String.valueOf(!transaction.isReading()));
    if (found.isEmpty()) {
      return "";
    }
    List<Value> lock = found.getFirst();
    long pid = lock.get(0).asLong();
    String what = lock.get(3).asText() + " on " + lock.get(2).asText();
    if (lock.get(1).isTrue()) {
      return " " + what + " is held by " + describe(pid) + ".";
    }
    // A lock that is only asked for keeps later statements waiting just as well.
    return " %s is awaited by %s%s."
        .formatted(
            what,
            describe(pid),
            transaction.select("SELECT unnest(pg_blocking_pids($1))", Long.toString(pid)).stream()
                .findFirst()
                .map(row -> ", which is blocked by " + describe(row.getFirst().asLong()))
                .orElse(""));
  }

  /** Such as {@code pid 7 (role app, psql, idle in transaction, open 40 s: LOCK TABLE t)}. */
  public String describe(long pid) {
    if (pid == 0) {
      return "a prepared transaction (see pg_prepared_xacts)";
    }
    StringJoiner facts = new StringJoiner(", ", " (", ")").setEmptyValue("");
    for (List<Value> row : transaction.select(ACTIVITY, Long.toString(pid))) {
      Stream.of(
              row.get(0) instanceof Value.Text role ? "role " + role.value() : "",
              row.get(1).asText(),
              row.get(2).asText(),
              row.get(3) instanceof Value.Int(long seconds) ? "open " + Wording.time(seconds) : "",
              row.get(4).asText().isBlank()
                  ? ""
                  : "SQL: " + Dialect.POSTGRES.withoutStrings(row.get(4).asText(), MAX_SQL_LENGTH))
          .filter(fact -> !fact.isEmpty())
          .forEach(facts::add);
    }
    return "pid " + pid + facts;
  }
}
