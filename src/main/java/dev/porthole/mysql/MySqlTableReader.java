package dev.porthole.mysql;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.database.schema.Index;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.TypeFamily;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns one table's rows of catalog.sql into a table. */
record MySqlTableReader(List<List<String>> rows, String database, boolean mariaDb) {
  /** Stands for NULL. No text of the catalog is this. */
  static final String NULL = "\0";

  private static final Dialect DIALECT = Dialect.MYSQL;

  /** The catalog's own figure, which can be far off. */
  long estimatedRows() {
    return Long.parseLong("0" + text(facts("table").getFirst(), 3));
  }

  long bytes() {
    return Long.parseLong("0" + text(facts("table").getFirst(), 4));
  }

  Table table() {
    List<String> own = facts("table").getFirst();
    String name = DIALECT.spell(rows.getFirst().get(1));
    boolean view = own.getFirst().contains("VIEW");
    List<Column> columns = facts("column").stream().map(this::column).toList();
    Map<String, List<List<String>>> indexes = named("index");
    List<String> primaryKey =
        indexes.getOrDefault("PRIMARY", List.of()).stream().map(part -> part.get(2)).toList();
    indexes.remove("PRIMARY");
    List<ForeignKey> keys = named("key").values().stream().map(this::foreignKey).toList();
    List<String> checks =
        facts("check").stream()
            .map(List::getFirst)
            .filter(check -> !check.matches("json_valid\\(`[^`]*`\\)"))
            .map(check -> "CHECK (" + respelt(check) + ")")
            .toList();
    List<String> options =
        Stream.concat(
                view || text(own, 1).matches("InnoDB|")
                    ? Stream.of()
                    : Stream.of("ENGINE=" + own.get(1)),
                facts("partitions").stream().map(row -> respelt(row.getFirst())))
            .toList();
    List<Index> others = indexes.values().stream().map(parts -> index(name, parts)).toList();
    Stream<String> items =
        Stream.of(
                columns.stream().map(MySqlTableReader::definition),
                Stream.of(primaryKey)
                    .filter(key -> !key.isEmpty())
                    .map(key -> "PRIMARY KEY " + DIALECT.list(key)),
                others.stream()
                    .filter(index -> index.ddl().isEmpty())
                    .map(index -> "UNIQUE " + index.definition()),
                keys.stream().map(MySqlTableReader::definition),
                checks.stream())
            .flatMap(Function.identity());
    String query = facts("view").stream().map(row -> respelt(text(row, 0))).collect(joining());
    return new Table(
        rows.getFirst().get(1),
        name,
        view ? Table.Kind.VIEW : Table.Kind.TABLE,
        view ? "" : text(own, 2),
        columns,
        primaryKey,
        keys,
        others,
        rows.stream()
            .filter(row -> row.getFirst().equals("trigger"))
            .map(row -> trigger(name, row))
            .toList(),
        Stream.concat(
                checks.stream(),
                options.stream().map(option -> option.replaceFirst(" \\((SUB)?PARTITION .*", "")))
            .toList(),
        view
            ? "CREATE VIEW "
                + name
                + " AS "
                + (query.isEmpty() ? "/* shown with the SHOW VIEW privilege */" : query)
            : items
                .collect(
                    joining(
                        ",\n  ",
                        "CREATE TABLE " + name + " (\n  ",
                        "\n) " + String.join(" ", options)))
                .strip(),
        // For a broken view or table, the comment holds the error.
        columns.isEmpty() ? text(own, 2) : "");
  }

  private Column column(List<String> facts) {
    // MariaDB keeps JSON as text with a check.
    boolean json =
        facts("check").contains(List.of("json_valid(" + DIALECT.quote(facts.getFirst()) + ")"));
    String type =
        json
            ? "json"
            : facts
                .get(1)
                .replaceFirst("^(?!tinyint\\(1\\))(\\w*int|year)\\(\\d+\\)(?!.*zerofill)", "$1");
    String extra = text(facts, 4).replace("DEFAULT_GENERATED", "").strip();
    String collation = json ? "" : text(facts, 6);
    TypeFamily family = DIALECT.family(type);
    // MariaDB gives a default as SQL, and MySQL a literal one as its bare text.
    String given = facts("view").isEmpty() ? facts.get(3) : NULL;
    boolean bare = !mariaDb && !text(facts, 4).contains("DEFAULT_GENERATED") && !family.isNumber();
    return new Column(
        facts.getFirst(),
        type,
        family,
        facts.get(2).equals("NO"),
        given.equals(NULL) || (mariaDb && given.equals("NULL"))
            ? ""
            : bare ? Names.literal(given.replace("\\", "\\\\")) : given,
        Stream.of(
                collation.matches("|.*_ci") ? charset(collation) : "COLLATE " + collation,
                text(facts, 5).isEmpty()
                    ? extra.replace("auto_increment", "AUTO_INCREMENT")
                    : "AS (" + respelt(facts.get(5)) + ")")
            .filter(trait -> !trait.isEmpty())
            .toList(),
        text(facts, 7),
        false);
  }

  /** Where it is neither UTF-8 nor its table's. */
  private String charset(String collation) {
    String own = collation.replaceFirst("_.*", "");
    String tables = text(facts("table").getFirst(), 6);
    return own.matches("|utf8.*") || tables.isEmpty() || tables.startsWith(own + "_")
        ? ""
        : "CHARACTER SET " + own;
  }

  /** A UNIQUE constraint that has no name of its own takes its column's. */
  private static Index index(String table, List<List<String>> parts) {
    List<String> first = parts.getFirst();
    boolean unique = first.get(1).equals("0");
    String kind = first.get(5).matches("FULLTEXT|SPATIAL") ? first.get(5) + " " : "";
    String key =
        parts.stream()
            .map(
                part ->
                    (part.get(2).equals(NULL)
                            ? "(expression" + parts.indexOf(part) + " of " + first.getFirst() + ")"
                            : DIALECT.spell(part.get(2)))
                        + (part.get(3).equals(NULL) || !kind.isEmpty()
                            ? ""
                            : "(" + part.get(3) + ")")
                        + (part.get(4).equals("D") ? " DESC" : ""))
            .collect(joining(", ", "(", ")"));
    boolean unnamed =
        unique && parts.size() == 1 && key.equals(DIALECT.list(List.of(first.getFirst())));
    return new Index(
        unnamed ? "" : first.getFirst(),
        unique,
        false,
        parts.stream()
            .map(part -> part.get(2))
            .takeWhile(name -> kind.isEmpty() && !name.equals(NULL))
            .toList(),
        kind + key,
        unnamed
            ? ""
            : "CREATE %sINDEX %s ON %s %s"
                .formatted(unique ? "UNIQUE " : kind, DIALECT.spell(first.getFirst()), table, key));
  }

  /** MariaDB shows a key's actions only to an account that may change its table. */
  private ForeignKey foreignKey(List<List<String>> parts) {
    String actions =
        named("actions").getOrDefault(parts.getFirst().getFirst(), List.of()).stream()
            .flatMap(rules -> Stream.of("ON DELETE " + rules.get(1), "ON UPDATE " + rules.get(2)))
            .filter(action -> !action.matches(".* (RESTRICT|NO ACTION)"))
            .collect(joining(" "));
    return new ForeignKey(
        parts.stream().map(part -> part.get(1)).toList(),
        parts.getFirst().get(2),
        parts.stream().map(part -> part.get(3)).toList(),
        actions);
  }

  private static Table.Trigger trigger(String table, List<String> row) {
    return new Table.Trigger(
        row.get(2),
        "CREATE TRIGGER %s %s %s ON %s FOR EACH ROW %s"
            .formatted(DIALECT.spell(row.get(2)), row.get(3), row.get(4), table, text(row, 5)));
  }

  private static String definition(Column column) {
    return Stream.of(
            DIALECT.spell(column.name()),
            column.type(),
            String.join(" ", column.traits()),
            column.notNull() ? "NOT NULL" : "",
            column.defaultValue().isEmpty() ? "" : "DEFAULT " + column.defaultValue())
        .filter(part -> !part.isEmpty())
        .collect(joining(" "));
  }

  private static String definition(ForeignKey key) {
    return "FOREIGN KEY %s REFERENCES %s %s %s"
        .formatted(
            DIALECT.list(key.columns()),
            DIALECT.spell(key.table()),
            DIALECT.list(key.targets()),
            key.actions())
        .strip();
  }

  /** The server quotes every name, and puts the database's before it. */
  private String respelt(String sql) {
    return Pattern.compile(
            "'(?:[^'\\\\]|\\\\.)*+'|("
                + Pattern.quote(DIALECT.quote(database))
                + "\\.(?=`[^`]*`(?:\\.`|[ ),]|$)))?`((?:[^`]|``)*+)`")
        .matcher(sql)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(2) == null
                        ? found.group()
                        : DIALECT.spell(found.group(2).replace("``", "`"))));
  }

  private List<List<String>> facts(String kind) {
    return rows.stream()
        .filter(row -> row.getFirst().equals(kind))
        .map(row -> row.subList(3, row.size()))
        .toList();
  }

  /** By their first fact. */
  private Map<String, List<List<String>>> named(String kind) {
    return facts(kind).stream()
        .collect(Collectors.groupingBy(List::getFirst, TreeMap::new, Collectors.toList()));
  }

  private static String text(List<String> facts, int index) {
    return facts.get(index).replace(NULL, "");
  }
}
