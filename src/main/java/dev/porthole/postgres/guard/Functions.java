package dev.porthole.postgres.guard;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Refuses functions that act outside a transaction, which being read-only does not stop. It goes by
 * the names in a statement, so it cannot see into views or into the owner's own functions.
 */
public final class Functions {
  /** Refused whatever the catalog says: some are marked stable, yet run SQL or use up an ID. */
  private static final Pattern DANGEROUS =
      Pattern.compile(
          """
          dblink.*|crosstab\\d?|connectby|xpath_table|(query|cursor|table|schema|database)_to_xml.*\
          |set_config|txid_current|pg_current_xact_id|pg_file_.*|pg_logdir_ls|hypopg.*|pg_background_.*\
          |http(_(get|post|put|patch|delete|head))?\
          """);

  /** Volatile and compiled, yet they only compute or report. Any other such function is refused. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          """
          random(_normal)?|array_(sample|shuffle)|normal_rand|clock_timestamp|timeofday|pg_sleep\
          |gen_random_(uuid|bytes)|gen_salt|uuidv[47]|uuid_generate_v(1|1mc|4)|pgp_(sym|pub)_encrypt(_bytea)?\
          |system|bernoulli|system_rows|system_time|current_query|currval|lastval|st_\\w+\
          |pg_(total_relation|relation|table|indexes|database|tablespace)_size\
          |pg_partition_(tree|ancestors)|pg_sequence_last_value|pg_(database_)?collation_actual_version\
          |pg_stat_get_\\w+|pg_stat_statements(_info)?|pgstat(tuple(_approx)?|(gin|hash)?index)\
          |pg_relpages|pg_freespace|pg_buffercache_pages|pg_lock_status|ssl_(is_used|version|cipher)\
          |pg_(safe_snapshot_)?blocking_pids|pg_is_in_recovery|pg_is_wal_replay_paused|pg_jit_available\
          |pg_current_wal_(insert_|flush_)?lsn|pg_last_wal_(receive|replay)_lsn|pg_last_xact_replay_timestamp\
          |pg_xact_(status|commit_timestamp)|txid_status|pg_last_committed_xact|pg_control_\\w+\
          """);

  private static final Set<String> FOR_WRITES = Set.of("nextval", "pg_notify");

  /**
   * Of the names, those that are functions; and whether one of that name is opaque and volatile.
   */
  private static final String LOOK_UP =
      """
      SELECT p.proname, bool_or(p.provolatile = 'v' AND l.lanname IN ('c', 'internal')
        AND p.prorettype <> 'pg_catalog.trigger'::pg_catalog.regtype)
      FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_language l ON l.oid = p.prolang
      WHERE p.proname = ANY ($1::pg_catalog.name[]) GROUP BY 1\
      """;

  private final Transaction transaction;
  private final boolean writing;

  /** Starts with words that often stand before a parenthesis, to spare most queries the look-up. */
  private final Set<String> cleared =
      new HashSet<>(
          Set.of(
              """
              and as avg by cast coalesce count date_trunc exists extract filter from in join length \
              lower max min not nullif on or over round select sum upper using values where\
              """
                  .split(" ", -1)));

  public Functions(Transaction transaction, boolean writing) {
    this.transaction = transaction;
    this.writing = writing;
  }

  /** Throws if the statement names a function that is not allowed. */
  public void check(Statement statement) {
    List<Token> tokens = statement.tokens();
    Set<String> names = new LinkedHashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      String name = Identifiers.of(tokens.get(i));
      boolean called = i + 1 < tokens.size() && tokens.get(i + 1).is("(");
      if (called && DANGEROUS.matcher(name).matches() && !namesTable(tokens, i)) {
        throw refusal(name);
      }
      // (x).f is another way to write f(x).
      if (!name.isEmpty() && (called || (i > 0 && tokens.get(i - 1).is(".")))) {
        names.add(name);
      }
    }
    names.removeAll(cleared);
    if (names.isEmpty()) {
      return;
    }
    for (List<Value> row : transaction.select(LOOK_UP, Identifiers.array(names))) {
      String name = row.getFirst().asText();
      boolean unknown =
          row.get(1).equals(new Value.Bool(true))
              && !HARMLESS.matcher(name).matches()
              && !(writing && FOR_WRITES.contains(name));
      if (unknown || DANGEROUS.matcher(name).matches()) {
        throw refusal(name);
      }
    }
    cleared.addAll(names);
  }

  private static boolean namesTable(List<Token> tokens, int at) {
    return at > 0 && Set.of("into", "table", "with", "as").contains(tokens.get(at - 1).keyword());
  }

  private static Failure refusal(String name) {
    return Failure.blocked(
        name
            + "() is not allowed: it may change state that a rollback does not restore, run other"
            + " SQL, or reach beyond the data. Leave it out.");
  }
}
