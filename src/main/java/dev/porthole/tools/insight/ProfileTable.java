package dev.porthole.tools.insight;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Failure;
import dev.porthole.database.Session;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.RowCount;
import dev.porthole.database.schema.Table;
import dev.porthole.insight.profile.Profile;
import dev.porthole.render.Budget;
import dev.porthole.render.Cells;
import dev.porthole.render.schema.TableText;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.NearNames;
import dev.porthole.sql.Token;
import dev.porthole.text.Wording;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What a table's data is really like, with its hazards and undeclared joins. */
public final class ProfileTable implements Tool {
  /** Examples are dropped to keep a profile this short; hazards never are. */
  private static final int CHARACTERS_A_COLUMN = 240;

  private static final int DEFAULT_COLUMNS = 10;

  private static final Definition DEFINITION =
      Definition.of(
          "profile_table",
          Definition.Effect.READS,
          "Use before filtering or aggregating a table. Per column: NULLs, range, common values,"
              + " joins, and hazards (!) such as variant spellings or mixed date formats.",
          Parameter.TABLE.required(),
          Parameter.texts("columns", "Only these."));

  @Override
  public Definition definition() {
    return DEFINITION;
  }

  @Override
  public Answer run(Call call) {
    return Answer.of(call.<List<String>>read(session -> profile(call, session)));
  }

  private static List<String> profile(Call call, Session session) {
    Table table = call.source().table(session, call.arguments().text("table_name"));
    if (!table.problem().isEmpty() || table.columns().isEmpty()) {
      throw Failure.unavailable(
          table.name()
              + " cannot be read ("
              + (table.problem().isEmpty() ? "it has no columns" : table.problem())
              + "). Profile another table.");
    }
    List<Column> columns = chosen(table, call.arguments().texts("columns"), session.dialect());
    RowCount count = session.count(List.of(table)).getFirst();
    Profile profile = new Profile(session, table, count, columns, call.deadline());
    String title = Cells.oneLine(table.sqlName()) + " (" + TableText.rows(count) + "). ";
    Budget budget = call.limits().budget();
    int width = profile.width();
    Budget brief =
        new Budget(
            Math.min(budget.characters(), CHARACTERS_A_COLUMN * Math.max(DEFAULT_COLUMNS, width)));
    return brief
        .largest(
            1, Profile.MOST_EXAMPLES, examples -> List.of(title + profile.text(width, examples)))
        .or(() -> budget.largest(1, width, some -> List.of(title + profile.text(some, 1))))
        .orElseGet(() -> List.of(title + profile.text(1, 1)));
  }

  private static List<Column> chosen(Table table, List<String> names, Dialect dialect) {
    return names.isEmpty()
        ? table.columns()
        : names.stream().flatMap(name -> named(table, name, dialect)).distinct().toList();
  }

  /** A name may come quoted, and several may come as one text with commas. */
  private static Stream<Column> named(Table table, String name, Dialect dialect) {
    Supplier<String> unquoted =
        () -> dialect.tokens(name).stream().map(Token::name).collect(joining());
    Optional<Column> column = table.column(name).or(() -> table.column(unquoted.get()));
    if (column.isPresent()) {
      return column.stream();
    }
    if (name.contains(",")) {
      return Stream.of(name.split(",", -1)).flatMap(part -> named(table, part.strip(), dialect));
    }
    String near = NearNames.suggestion(name, table.columnNames());
    String unknown = table.name() + " has no column \"" + Wording.start(name, 100) + "\".";
    throw Failure.notFound(unknown + (near.isEmpty() ? " See describe_table." : near));
  }
}
