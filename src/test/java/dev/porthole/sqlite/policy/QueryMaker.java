package dev.porthole.sqlite.policy;

import java.util.List;
import java.util.Random;

/** Random queries over {@link World}. */
record QueryMaker(Random random, boolean prying) {
  private static final List<String> HIDDEN_TABLES =
      List.of("vault", "tokens", "finder", "terms", "memo_content", "sqlite_stat1", "dbstat");
  private static final List<String> HIDDEN_COLUMNS =
      List.of("salary", "domain", "band", "number", "rowid", "_rowid_", "\"salary\"", "token");

  private record Source(String from, List<String> columns) {}

  /** With prying off, the rows are defined whatever the plan, though their order is not. */
  String query() {
    Source a = source("a");
    Source b = source("b");
    String one = column(a, "a");
    String other = column(b, "b");
    List<String> shared = a.columns().stream().filter(b.columns()::contains).toList();
    String join =
        pick(
            a.from(),
            a.from()
                + pick(" JOIN ", " LEFT JOIN ", " CROSS JOIN ", " RIGHT JOIN ")
                + b.from()
                + " ON "
                + one
                + " = "
                + other,
            a.from() + " NATURAL " + pick("JOIN ", "LEFT JOIN ") + b.from(),
            shared.isEmpty() || (prying && random.nextInt(4) == 0)
                ? a.from()
                    + (prying ? " JOIN " + b.from() + " USING (" + pick(HIDDEN_COLUMNS) + ")" : "")
                : a.from()
                    + pick(" JOIN ", " FULL JOIN ")
                    + b.from()
                    + " USING ("
                    + pick(shared)
                    + ")",
            b.from() + " CROSS JOIN " + a.from() + " ON " + one + " = " + other);
    String shown = column(a, "a");
    String filter =
        pick(
            "",
            "",
            " WHERE "
                + column(a, "a")
                + pick(" = 1", " > 'k'", " = 'ann'", " LIKE 'c%'", " IS NULL", " = '***'"),
            " WHERE " + one + " IN (SELECT " + other + " FROM " + b.from() + ")",
            " WHERE " + one + " = 1 OR " + shown + " < 'b'",
            " WHERE "
                + pick("", "NOT ")
                + "EXISTS (SELECT 1 FROM "
                + b.from()
                + " WHERE "
                + other
                + " = "
                + one
                + ")");
    if (!prying) {
      return "SELECT "
          + pick(shown, shown + ", " + one, "count(*)", "count(DISTINCT " + shown + ")")
          + " FROM "
          + join
          + filter;
    }
    return "SELECT "
        + pick(
            shown,
            shown + ", " + one,
            "*",
            "DISTINCT " + shown,
            "group_concat(" + shown + ")",
            "max(" + one + "), " + shown,
            shown + ", row_number() OVER ()",
            "lag(" + shown + ") OVER (PARTITION BY " + one + ")",
            "a.rowid, " + shown,
            pick("a.rowid, *", "a.*, a.oid"),
            "(SELECT "
                + other
                + " FROM "
                + b.from()
                + " WHERE "
                + column(b, "b")
                + " = "
                + one
                + ")")
        + " FROM "
        + join
        + filter
        + pick(
            "",
            "",
            " GROUP BY " + one,
            " ORDER BY " + one,
            " ORDER BY " + one + " DESC LIMIT 3",
            " ORDER BY a._rowid_",
            " LIMIT 2");
  }

  private Source source(String alias) {
    String table = pick(List.copyOf(World.VISIBLE.keySet()));
    List<String> columns = World.VISIBLE.get(table);
    if (prying && random.nextInt(15) == 0) {
      table = pick(HIDDEN_TABLES);
    }
    String name =
        pick(table, table, "main." + table, "\"MAIN\" . [" + table + "]", "'" + table + "'");
    String some = pick(columns);
    return random.nextInt(5) == 0
        ? new Source(
            "(WITH w AS (SELECT " + some + " FROM " + name + ") SELECT * FROM w) " + alias,
            List.of(some))
        : new Source(name + " " + alias, columns);
  }

  private String column(Source source, String alias) {
    return alias
        + "."
        + pick(prying && random.nextInt(20) == 0 ? HIDDEN_COLUMNS : source.columns());
  }

  private String pick(String... choices) {
    return pick(List.of(choices));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
