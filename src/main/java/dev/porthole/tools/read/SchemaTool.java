package dev.porthole.tools.read;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.schema.Routine;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.profile.SchemaMarks;
import dev.porthole.policy.Wildcard;
import dev.porthole.render.Budget;
import dev.porthole.render.Cells;
import dev.porthole.render.Format;
import dev.porthole.render.Page;
import dev.porthole.render.schema.Detail;
import dev.porthole.render.schema.Overview;
import dev.porthole.render.schema.RoutineText;
import dev.porthole.render.schema.TableSheet;
import dev.porthole.render.schema.TableText;
import dev.porthole.sql.Trait;
import dev.porthole.text.Wording;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The schema as a whole or one table of it, under three names that differ in how much they say. */
public record SchemaTool(Definition definition, Detail detail, boolean introduces) implements Tool {
  private static final int SAMPLE_ROWS = 3;
  private static final int SAMPLE_CELL = 100;
  private static final Duration SAMPLE_TIME = Duration.ofSeconds(1);

  private static final SchemaMarks MARKS = new SchemaMarks();

  public static final Tool INSPECT_SCHEMA =
      new SchemaTool(
          Definition.of(
              "inspect_schema",
              Definition.Effect.READS,
              "Start here. Every table and view with row counts, columns, keys and indexes, and the"
                  + " other databases. With table_name: that table in full, with sample rows.",
              Parameter.TABLE.described("One table, or a pattern with *.")),
          Detail.FULL,
          true);

  public static final Tool LIST_TABLES =
      new SchemaTool(
          Definition.of(
              "list_tables",
              Definition.Effect.READS,
              "Tables and views, with row counts and descriptions."),
          Detail.DESCRIPTIONS,
          false);

  public static final Tool DESCRIBE_TABLE =
      new SchemaTool(
          Definition.of(
              "describe_table",
              Definition.Effect.READS,
              "One table in full, with sample rows; without table_name, every table.",
              Parameter.TABLE),
          Detail.FULL,
          false);

  @Override
  public Answer run(Call call) {
    String wanted = call.arguments().text("table_name");
    String elsewhere = introduces && wanted.isEmpty() ? SchemaHeading.otherDatabases(call) : "";
    try {
      return describe(call, wanted, elsewhere);
    } catch (Failure e) {
      // If the default database is broken, this is still where the others are learnt of.
      throw new Failure(e.kind(), e.reason() + elsewhere);
    }
  }

  private Answer describe(Call call, String wanted, String elsewhere) {
    return Answer.of(call.<String>read(session -> describe(call, session, wanted, elsewhere)));
  }

  private String describe(Call call, Session session, String wanted, String elsewhere) {
    List<Table> all = call.source().tables(session);
    if (wanted.isEmpty()) {
      String heading = SchemaHeading.of(call, session, all, introduces);
      String functions =
          detail == Detail.FULL
              ? RoutineText.overview(session.routines(), call.limits().budget())
              : "";
      return overview(call, session, all, all, heading + elsewhere, functions.length()) + functions;
    }
    if (session.table(wanted).isEmpty()) {
      List<Routine> named =
          session.routines().stream().filter(routine -> routine.isNamed(wanted)).toList();
      if (!named.isEmpty()) {
        return RoutineText.sheet(named, session.definitions(named));
      }
    }
    Wildcard pattern = new Wildcard(wanted);
    List<Table> matching =
        pattern.isLiteral() || session.table(wanted).isPresent()
            ? List.of()
            : all.stream().filter(table -> pattern.matches(table.name())).toList();
    String share = Wording.count(matching.size()) + " of " + Wording.count(all.size());
    return matching.isEmpty()
        ? sheet(call, session, call.source().table(session, wanted), all)
        : overview(call, session, all, matching, share + " tables and views match.", 0);
  }

  private String overview(
      Call call,
      Session session,
      List<Table> all,
      List<Table> found,
      String heading,
      int reserved) {
    List<Table> tables =
        found.stream()
            .sorted(Comparator.comparing(table -> table.kind() == Table.Kind.VIEW))
            .toList();
    List<RowCount> counts = session.count(tables);
    List<TableText> texts =
        IntStream.range(0, tables.size())
            .mapToObj(i -> new TableText(tables.get(i), counts.get(i), session.dialect()))
            .toList();
    Budget budget = new Budget(call.limits().budget().characters() - reserved);
    Overview overview = new Overview(heading, texts, budget);
    if (detail != Detail.FULL
        || !call.switches().hints()
        || !(overview.whole().orElse(null) instanceof String plain)) {
      return overview.write(detail);
    }
    Map<String, Map<String, String>> marks =
        MARKS.of(session, all, tables, counts, call.deadline());
    return withMarks(heading, texts, marks, budget).orElse(plain);
  }

  /** Marks take only the room that the definitions leave, from the first table on. */
  private static Optional<String> withMarks(
      String heading,
      List<TableText> texts,
      Map<String, Map<String, String>> marks,
      Budget budget) {
    IntFunction<List<String>> write =
        count -> {
          List<TableText> marked = new ArrayList<>(texts);
          List<String> without = new ArrayList<>();
          for (int i = 0; i < texts.size(); i++) {
            Table table = texts.get(i).table();
            Map<String, String> own = marks.get(table.name());
            if (own != null && (i < count || own.isEmpty())) {
              marked.set(i, texts.get(i).marked(own));
            } else {
              without.add(Cells.oneLine(table.sqlName()));
            }
          }
          String text =
              new Overview(heading, marked, new Budget(Integer.MAX_VALUE)).write(Detail.FULL);
          return List.of(
              without.isEmpty()
                  ? text
                  : text
                      + "\n\nValues and hazards are not shown for "
                      + Wording.some(without, 3)
                      + "; see profile_table.");
        };
    return Optional.of(write.apply(texts.size()))
        .filter(budget::holds)
        .or(() -> budget.largest(1, texts.size() - 1, write))
        .map(List::getFirst);
  }

  private static String sheet(Call call, Session session, Table table, List<Table> all) {
    List<RowCount> count = session.count(List.of(table));
    Map<String, String> marks =
        call.switches().hints()
            ? MARKS
                .of(session, all, List.of(table), count, call.deadline())
                .getOrDefault(table.name(), Map.of())
            : Map.of();
    TableText text = new TableText(table, count.getFirst(), session.dialect()).marked(marks);
    return new TableSheet(text, all)
        .write(
            call.limits().budget(),
            left -> table.problem().isEmpty() ? sample(call, session, table, left) : "");
  }

  /** A slow or damaged table costs only its sample. */
  private static String sample(Call call, Session session, Table table, Budget budget) {
    String columns =
        session.dialect().has(Trait.COLUMN_PRIVILEGES) && !table.columns().isEmpty()
            ? session.dialect().quoteAll(table.columnNames())
            : "*";
    Query query =
        new Query("SELECT " + columns + " FROM " + table.sqlName() + " LIMIT " + SAMPLE_ROWS);
    int maxChars = Math.min(SAMPLE_CELL, call.limits().cellCharacters());
    Duration slice = call.deadline().share(2, SAMPLE_TIME);
    try {
      return session
          .within(
              slice,
              () ->
                  Page.read(
                      () -> session.query(query), 0, SAMPLE_ROWS, maxChars, budget.characters()))
          .map(page -> sampleText(page, budget))
          .orElse("No sample: the first rows are too slow to fetch.");
    } catch (Failure e) {
      call.deadline().check();
      return "No sample. " + e.text();
    }
  }

  private static String sampleText(Page page, Budget budget) {
    String notes =
        page.notes().stream().map(note -> "Note: " + Cells.oneLine(note) + "\n").collect(joining());
    if (page.rows().isEmpty()) {
      return notes;
    }
    IntFunction<String> table =
        count -> Format.table(page.columns(), page.rows().subList(0, count));
    return budget
        .largest(
            1, page.rows().size(), rows -> List.of("Sample rows:\n" + table.apply(rows) + notes))
        .map(List::getFirst)
        .orElse("No sample: a row is too wide. Select some columns.");
  }
}
