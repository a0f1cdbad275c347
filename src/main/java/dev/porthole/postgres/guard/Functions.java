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
          |pg_relpages|pg_freespace|pg_buffercache_pages|pg_lock_status|ssl_\\w+\
          |pg_(safe_snapshot_)?blocking_pids|pg_is_in_recovery|pg_is_wal_replay_paused|pg_jit_available\
          |pg_current_wal_(insert_|flush_)?lsn|pg_last_wal_(receive|replay)_lsn|pg_last_xact_replay_timestamp\
          |pg_xact_(status|commit_timestamp)|txid_status|pg_last_committed_xact|pg_control_\\w+\
          |pg_xact_commit_timestamp_origin|pg_prepared_xact|pg_notification_queue_usage|pg_stat_have_stats\
          |pg_get_(wal_replay_pause_state|sequence_data|multixact_members|wait_events)\
          |pg_ls_(waldir|tmpdir|archive_statusdir)|pg_buffercache_(summary|usage_counts)\
          |pg_visibility(_map(_summary)?)?|pgrowlocks|fips_mode|uuid_generate_v7\
          |time_bucket_gapfill|locf|interpolate\
          """);

  private static final Set<String> FOR_WRITES = Set.of("nextval", "pg_notify");

  /**
   * Of the uses in $1 to $3, those that could call a function; and whether one such is opaque and
   * volatile. A name without a schema is looked for along the search path.
   */
  private static final String LOOK_UP =
      """
      SELECT p.proname, bool_or(p.provolatile = 'v' AND l.lanname IN ('c', 'internal')
        AND p.prorettype <> 'pg_catalog.trigger'::pg_catalog.regtype)
      FROM ROWS FROM (pg_catalog.unnest($1::pg_catalog.name[]), pg_catalog.unnest($2::pg_catalog.name[]),
        pg_catalog.unnest($3::pg_catalog.bool[])) used(schema, name, called)
      JOIN pg_catalog.pg_proc p ON p.proname = used.name
      JOIN pg_catalog.pg_namespace n ON n.oid = p.pronamespace
      JOIN pg_catalog.pg_language l ON l.oid = p.prolang
      WHERE (used.schema IN (n.nspname, '*') OR n.nspname = ANY (pg_catalog.current_schemas(true)))
        AND (used.called OR (p.pronargs > 0 AND p.pronargs - p.pronargdefaults <= 1))
      GROUP BY 1\
      """;

  /**
   * A name that may be a function's.
   *
   * @param called whether arguments follow it; otherwise it follows a dot, and x.f can mean f(x)
   */
  private record FunctionUse(String schema, String name, boolean called) {}

  /** Words that often stand before a parenthesis, which spares most queries the look-up. */
  private static final Set<String> COMMON =
      Set.of(
          """
          and as avg by cast coalesce count date_trunc exists extract filter from in join length \
          lower max min not nullif on or over round select sum upper using values where\
          """
              .split(" ", -1));

  private final Transaction transaction;
  private final boolean writing;
  private final Set<FunctionUse> cleared = new HashSet<>();

  public Functions(Transaction transaction, boolean writing) {
    this.transaction = transaction;
    this.writing = writing;
  }

  /** Throws if the statement names a function that is not allowed. */
  public void check(Statement statement) {
    List<Token> tokens = statement.tokens();
    Set<FunctionUse> uses = new LinkedHashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      String name = Identifiers.of(tokens.get(i));
      boolean called = i + 1 < tokens.size() && tokens.get(i + 1).is("(");
      if (called && DANGEROUS.matcher(name).matches() && !namesTable(tokens, i)) {
        throw refusal(name);
      }
      boolean qualified = i > 1 && tokens.get(i - 1).is(".");
      if (!name.isEmpty() && (qualified || (called && !COMMON.contains(name)))) {
        uses.add(
            new FunctionUse(called && qualified ? schema(tokens.get(i - 2)) : "", name, called));
      }
    }
    uses.removeAll(cleared);
    if (uses.isEmpty()) {
      return;
    }
    for (List<Value> row :
        transaction.select(
            LOOK_UP,
            Identifiers.array(uses.stream().map(FunctionUse::schema).toList()),
            Identifiers.array(uses.stream().map(FunctionUse::name).toList()),
            Identifiers.array(uses.stream().map(use -> String.valueOf(use.called())).toList()))) {
      String name = row.getFirst().asText();
      boolean unknown =
          row.get(1).isTrue()
              && !HARMLESS.matcher(name).matches()
              && !(writing && FOR_WRITES.contains(name));
      if (unknown || DANGEROUS.matcher(name).matches()) {
        throw refusal(name);
      }
    }
    cleared.addAll(uses);
  }

  /** In some encodings the server folds letters beyond ASCII, so such a name stands for any. */
  private static String schema(Token qualifier) {
    return Identifiers.of(qualifier).replaceFirst("(?s).*\\P{ASCII}.*", "*");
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
