package dev.porthole.insight.hints;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.evidence.Probes;
import dev.porthole.insight.shape.Block;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Spelling;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.TypeFamily;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a text that a query sought in one column: within a longer value, or in another column. */
record ValueLocation(HintContext context, Term.Origin sought) {
  private static final int MAX_TABLES = 5;
  private static final int MAX_COLUMNS = 40;
  private static final int MIN_LENGTH = 3;

  /** A sentence that says where the first text of a comparison is stored. */
  Optional<String> of(Block block, Comparison comparison) {
    return comparison.texts().stream()
        .limit(1)
        .map(text -> comparison.isPattern() ? text.replaceAll("^%|%$", "") : text)
        .filter(text -> text.length() >= MIN_LENGTH && !Numeral.isPlain(text))
        .flatMap(text -> inOtherColumn(block, text).or(() -> inLongerValue(text)).stream())
        .findFirst();
  }

  private Optional<String> inOtherColumn(Block block, String text) {
    Stream<Table> parents =
        Declared.references(sought.table(), sought.column()).stream()
            .flatMap(key -> context.session().table(key.table()).stream());
    Stream<Table> joined =
        block.relations().stream().flatMap(relation -> relation.table().stream());
    Set<String> tried = new HashSet<>();
    return Stream.concat(Stream.concat(parents, Stream.of(sought.table())), joined)
        .filter(table -> tried.add(table.name()) && !context.witnesses().isLarge(table))
        .limit(MAX_TABLES)
        .flatMap(table -> in(table, text).stream())
        .findFirst();
  }

  private Optional<String> in(Table table, String text) {
    // A key that is missing from its own table may linger in those that refer to it.
    List<Column> columns =
        table.columns().stream()
            .filter(
                column ->
                    column.family() == TypeFamily.TEXT || column.family() == TypeFamily.UNDECLARED)
            .filter(column -> !column.masked() && !column.equals(sought.column()))
            .filter(
                column -> !Declared.asIdentifier(column) || !Declared.asIdentifier(sought.column()))
            .limit(MAX_COLUMNS)
            .toList();
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    String wanted = context.markers().literal(text.strip());
    List<String> names =
        columns.stream().map(column -> context.markers().identifier(column.name())).toList();
    String test =
        names.stream()
            .map(name -> "lower(trim(" + name + ")) = lower(" + wanted + ")")
            .collect(joining(" OR "));
    for (List<Value> row : rows(String.join(", ", names), table, test)) {
      for (int i = 0; i < row.size(); i++) {
        if (Spelling.plain(row.get(i).asText()).equals(Spelling.plain(text))) {
          return Optional.of(
              Words.of(row.get(i))
                  + " is in "
                  + context.name(new Term.Origin(table, columns.get(i))));
        }
      }
    }
    return Optional.empty();
  }

  private Optional<String> inLongerValue(String text) {
    if (context.witnesses().isLarge(sought)
        || Declared.asIdentifier(sought.column())
        || !Declared.takesText(sought.column(), context.dialect())) {
      return Optional.empty();
    }
    String name = context.markers().identifier(sought.column().name());
    String test =
        context.sql(
            Fragment.LIKE_ANY_CASE,
            name,
            context.markers().literal("%" + text.replace('\\', '_') + "%"));
    Pattern asWords = Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(text) + "(?!\\w)");
    return rows(name, sought.table(), test).stream()
        .map(List::getFirst)
        .filter(value -> asWords.matcher(value.asText()).find())
        .findFirst()
        .map(value -> "One value contains it: " + Words.of(value));
  }

  private List<List<Value>> rows(String columns, Table table, String test) {
    String select =
        "SELECT %s FROM %s AS t WHERE %s LIMIT 5"
            .formatted(columns, context.markers().table(table), test);
    return context.probes().ask(select, Probes.Effort.USUAL).orElse(List.of());
  }
}
