package dev.porthole.mysql;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.Failure;
import dev.porthole.database.schema.Routine;
import dev.porthole.database.schema.Table;
import dev.porthole.database.support.SqlResource;
import dev.porthole.mysql.connection.MySqlConnection;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The tables, views and routines of the URL's database, read when first asked for. */
final class MySqlCatalog {
  private static final String SQL =
      SqlResource.read(MySqlCatalog.class, "catalog.sql").replaceAll("(?m)^--.*", "");

  private static final String ROUTINES =
      """
      SELECT r.routine_name, lower(r.routine_type), concat('(', coalesce((
          SELECT group_concat(parameter_name, ' ', dtd_identifier ORDER BY ordinal_position SEPARATOR ', ') FROM information_schema.parameters p
          WHERE specific_schema = database() AND p.specific_name = r.specific_name AND p.routine_type = r.routine_type AND ordinal_position > 0), ''), ')',
        coalesce(concat(' -> ', r.dtd_identifier), '')), r.routine_comment
      FROM information_schema.routines r WHERE routine_schema = database() AND routine_type IN ('FUNCTION', 'PROCEDURE') ORDER BY 1\
      """;

  private static final Pattern KEY =
      Pattern.compile(
          "(?m)^  CONSTRAINT `((?:[^`]|``)*+)` FOREIGN KEY .*\\)(?: ON DELETE ([A-Z ]+?))?(?: ON"
              + " UPDATE ([A-Z ]+))?,?$");
  private static final Pattern PARTITIONS =
      Pattern.compile("(?s)\\n(?:/\\*!\\d+)? (PARTITION BY .*?)(?: \\*/)?\\z");

  private final MySqlConnection connection;
  private final Map<String, MySqlTableReader> read =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER.thenComparing(Comparator.naturalOrder()));
  private final Set<String> asked = new HashSet<>();
  private @Nullable List<Table> all;

  MySqlCatalog(MySqlConnection connection) {
    this.connection = connection;
  }

  List<Table> tables() {
    if (connection.url().database().isEmpty()) {
      List<String> names =
          connection.select("SHOW DATABASES").stream().map(row -> row.getFirst().asText()).toList();
      throw Failure.unavailable(
          "the URL names no database to list. The owner can end it with /NAME."
              + Wording.listing(" There are: ", names, ""));
    }
    if (all == null) {
      load("");
      all = read.values().stream().map(MySqlTableReader::table).toList();
    }
    return all;
  }

  /** The exact spelling wins. On most servers the catalog finds only that without a full read. */
  Optional<Table> table(String name) {
    if (connection.url().database().isEmpty() || !name.matches("[\\x{1}-\\x{ffff}]{1,64}")) {
      return Optional.empty();
    }
    if (all == null && asked.add(name)) {
      load(name);
    }
    return Optional.ofNullable(read.get(name))
        .map(MySqlTableReader::table)
        .or(() -> tables().stream().filter(table -> Names.same(table.name(), name)).findFirst());
  }

  /** For a table that this has given. */
  MySqlTableReader reader(Table table) {
    return requireNonNull(read.get(table.name()));
  }

  private void load(String name) {
    // MySQL's checks do not name their table.
    String checks =
        "information_schema.check_constraints"
            + (connection.isMariaDb()
                ? ""
                : " JOIN information_schema.table_constraints USING (constraint_schema,"
                    + " constraint_name)");
    String sql = SQL.formatted(name.isEmpty() ? "" : "AND table_name = ?", checks);
    String[] values =
        Collections.nCopies((int) sql.chars().filter(c -> c == '?').count(), name)
            .toArray(String[]::new);
    connection.select(sql, values).stream()
        .map(
            row ->
                JsonMapper.shared()
                    .readTree(row.getFirst().asText())
                    .valueStream()
                    .map(field -> field.isNull() ? MySqlTableReader.NULL : field.asString())
                    .toList())
        .sorted(Comparator.comparing(row -> row.get(2)))
        .collect(Collectors.groupingBy(row -> row.get(1)))
        .values()
        .stream()
        .filter(rows -> rows.stream().anyMatch(row -> row.getFirst().equals("table")))
        .forEach(
            rows ->
                read.put(
                    rows.getFirst().get(1),
                    new MySqlTableReader(
                        completed(rows), connection.url().database(), connection.isMariaDb())));
  }

  /**
   * Only SHOW CREATE gives partitions, and on MariaDB the keys' actions to an account that reads.
   */
  private List<List<String>> completed(List<List<String>> rows) {
    String table = rows.getFirst().get(1);
    Set<String> kinds = rows.stream().map(List::getFirst).collect(Collectors.toSet());
    boolean hidden = kinds.contains("key") && !kinds.contains("actions");
    if (!hidden
        && rows.stream()
            .noneMatch(
                row -> row.getFirst().equals("table") && row.get(8).contains("partitioned"))) {
      return rows;
    }
    List<List<String>> all = new ArrayList<>(rows);
    try {
      String sql =
          connection
              .select("SHOW CREATE TABLE " + Dialect.MYSQL.quote(table))
              .getFirst()
              .get(1)
              .asText();
      KEY.matcher(hidden ? sql : "")
          .results()
          .forEach(
              key ->
                  all.add(
                      List.of(
                          "actions",
                          table,
                          "",
                          key.group(1).replace("``", "`"),
                          Objects.toString(key.group(2), "RESTRICT"),
                          Objects.toString(key.group(3), "RESTRICT"))));
      PARTITIONS
          .matcher(sql)
          .results()
          .forEach(
              found ->
                  all.add(
                      List.of(
                          "partitions",
                          table,
                          "",
                          found.group(1).replace(" ENGINE = InnoDB", "").replaceAll("\\s+", " "))));
    } catch (Failure e) {
      // An account that may read only some columns is not shown it.
      connection.deadline().check();
    }
    return all;
  }

  List<Routine> routines() {
    return connection.select(ROUTINES).stream()
        .map(
            row ->
                new Routine(
                    Dialect.MYSQL.spell(row.get(0).asText()),
                    row.get(2).asText(),
                    row.get(1).asText(),
                    row.get(3).asText(),
                    row.get(0).asText()))
        .toList();
  }

  /** Empty where the account may not read it. */
  String definition(Routine routine) {
    return connection
        .select("SHOW CREATE " + routine.kind() + " " + Dialect.MYSQL.quote(routine.id()))
        .getFirst()
        .get(2)
        .asText();
  }
}
