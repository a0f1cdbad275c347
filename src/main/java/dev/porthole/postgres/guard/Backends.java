package dev.porthole.postgres.guard;

import dev.porthole.database.Value;
import dev.porthole.sql.Dialect;
import dev.porthole.text.Wording;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Other sessions in words, as far as the role may see them. */
public record Backends(Transaction transaction) {
  private static final int MAX_CHAIN = 3;

  /** A holder comes before a session that only waits ahead in the queue. */
  private static final String BLOCKER =
      "SELECT pid FROM unnest(pg_blocking_pids($1)) pid ORDER BY cardinality(pg_blocking_pids(pid))"
          + " LIMIT 1";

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

  /** Whom a backend waits for, as a sentence, or nothing. See {@link Transaction#backend}. */
  String blockersOf(String backend) {
    String[] pidAndServer = backend.split(" ", 2);
    StringJoiner chain =
        new StringJoiner(", which waits for ", " It waited for ", ".").setEmptyValue("");
    String pid = pidAndServer[0];
    for (int links = 0;
        links < MAX_CHAIN && transaction.backend().endsWith(pidAndServer[1]);
        links++) {
      List<List<Value>> blocker = transaction.select(BLOCKER, pid);
      if (blocker.isEmpty()) {
        break;
      }
      pid = blocker.getFirst().getFirst().asText();
      chain.add(describe(Long.parseLong(pid)));
    }
    return chain.toString();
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
