package dev.porthole.tools.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Rows;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.render.Cells;
import dev.porthole.render.Format;
import dev.porthole.render.chart.Chart;
import dev.porthole.render.chart.ChartKind;
import dev.porthole.render.chart.Charting;
import dev.porthole.render.chart.Picture;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Limits;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;
import dev.porthole.tools.read.Pager;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** A query's rows as a picture, with a line of text that gives their range and extremes. */
public record ChartQuery(Pager pager) implements Tool {
  private static final int MAX_TEXT_LENGTH = 80;
  private static final int VIEW_ROWS = 200;

  private static final Definition DEFINITION =
      Definition.of(
          "chart_query",
          Definition.Effect.READS,
          "Draw a query as a PNG. First column: the x axis; each other: a series of numbers.",
          Parameter.SQL,
          Parameter.choice("kind", "", "bar", "line", "scatter", "pie").required(),
          Parameter.text("title", ""));

  private record ChartRows(
      List<String> columns,
      List<List<Value>> rows,
      boolean more,
      Chart chart,
      List<String> notes) {}

  @Override
  public Definition definition() {
    return DEFINITION;
  }

  @Override
  public Optional<View> view() {
    return Optional.of(new View("ui://porthole/chart", ChartQuery::page));
  }

  @Override
  public Answer run(Call call) {
    ChartKind kind =
        call.arguments()
            .choice("kind", List.of(ChartKind.values()))
            .orElseThrow(
                () -> Failure.invalidArgument("kind must be one of bar, line, scatter, pie."));
    String title = call.arguments().text("title");
    ChartRows result = call.read(session -> read(call, session, kind));
    call.trace().rows(result.chart().rows());
    Picture picture = Picture.of(result.chart(), title);
    List<String> notes =
        Stream.of(result.chart().notes(), picture.notes(), result.notes())
            .flatMap(List::stream)
            .toList();
    return new Answer(
        List.of(result.chart().summary() + Format.notes(notes)),
        false,
        picture.png(),
        Map.of("dev.porthole/table", table(result, call.limits())));
  }

  private ChartRows read(Call call, Session session, ChartKind kind) {
    Query query = call.arguments().query();
    List<List<Value>> taken = new ArrayList<>();
    Charting charting;
    List<String> columns;
    List<String> notes;
    boolean more;
    try (Rows rows = session.query(query)) {
      columns = rows.columns();
      charting = new Charting(kind, columns);
      for (more = rows.next(); more && taken.size() < charting.mostRows(); more = rows.next()) {
        taken.add(rows.row(MAX_TEXT_LENGTH));
      }
      notes = new ArrayList<>(rows.notes());
    }
    notes.addAll(pager.hazards(call, session, query, taken));
    try {
      return new ChartRows(columns, taken, more, charting.chart(taken, more), notes);
    } catch (Failure e) {
      // The notes may say why there is nothing to draw.
      throw new Failure(e.kind(), e.reason() + Format.notes(notes));
    }
  }

  /** The first rows, as text, for the view to list under the picture. */
  private static Map<String, Object> table(ChartRows result, Limits limits) {
    List<List<String>> rows = new ArrayList<>();
    int most = Math.min(result.rows().size(), limits.rows(OptionalLong.empty(), VIEW_ROWS));
    for (int size = 0;
        rows.size() < most && size < limits.budget().characters();
        size += rows.getLast().toString().length()) {
      rows.add(
          result.rows().get(rows.size()).stream()
              .map(
                  value ->
                      value instanceof Value.Text text ? text.cut(limits.cellCharacters()) : value)
              .map(Cells::plain)
              .toList());
    }
    return Map.of(
        "columns",
        result.columns().stream()
            .map(name -> Cells.plain(new Value.Text(name).cut(MAX_TEXT_LENGTH)))
            .toList(),
        "rows",
        rows,
        "more",
        result.more() || rows.size() < result.rows().size());
  }

  private static String page() {
    try (InputStream html = requireNonNull(ChartQuery.class.getResourceAsStream("chart.html"))) {
      return new String(html.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
