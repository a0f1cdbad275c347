package dev.porthole.sqlite.advice;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.insight.hints.Examined;
import dev.porthole.postgres.PostgresFixture;
import dev.porthole.render.Json;
import dev.porthole.tools.call.Answer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Runs every piece of SQL that an error, a note or a profile suggests. See {@link AdviceCase}. */
class AdviceTest {
  private static final List<String> ROWS_OF_T =
      List.of(
          "VALUES (7, 1, 1), (-3, 1, 1), (NULL, NULL, 2), (2, 2, NULL), (7, 2, 3)",
          "VALUES (8, 1, 1), (NULL, 1, 2), (-3, 1, 2), (NULL, NULL, NULL), (2, 2, 2)",
          "VALUES (NULL, NULL, NULL)",
          "SELECT 0, 0, 0 WHERE false");

  private static final String SQL = "\\w\\(|\\b[A-Z]{2,}\\b(?<!SQL|UTF)|::";
  private static final String IMPERATIVE = "(^|[.,:] )([Uu]se|Compare|Try|CAST them|aggregate) ";
  private static final Pattern CALL = Pattern.compile("\\w\\([^)]");

  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();
  @RegisterExtension final Harness harness = new Harness();
  private final Map<AdviceCase, List<String>> drawn = new LinkedHashMap<>();
  private final List<String> wrong = new ArrayList<>();

  @AfterEach
  void nothingWasWrong() {
    assertThat(wrong).isEmpty();
  }

  @Test
  void sqlitesErrorHintsGiveTheRightAnswer() {
    runOnSqlite("sqlite-errors.txt");
    for (String[] row : AdviceSource.rows("sqlite/advice/SqliteDialectHints.java")) {
      requireRun(row[1]);
      // The keys of a sentence are SQLite's messages. Those of an expression are words of SQL.
      if (!row[1].endsWith(".")) {
        Stream.of(row[0].split(" ", -1)).forEach(word -> requireDrawn(word, row[1]));
      }
    }
    Stream.of("advice", "write/WriteSyntaxHints.java")
        .flatMap(place -> AdviceSource.literals("sqlite/" + place, SQL).stream())
        .forEach(this::requireRun);
  }

  @Test
  void postgresErrorHintsGiveTheRightAnswer() {
    runOnPostgres("postgres-errors.txt");
    AdviceSource.rows("postgres/guard/PostgresDialectHints.java")
        .forEach(row -> requireRun(row[1]));
    Stream.of("PostgresDialectHints.java", "Mistake.java")
        .flatMap(file -> AdviceSource.literals("postgres/guard/" + file, SQL).stream())
        .forEach(this::requireRun);
  }

  @Test
  void notesAndProfilesOnSqliteGiveTheRightAnswer() {
    runOnSqlite("sqlite-notes.txt");
    // A piece that only PostgreSQL draws is quoted by a case there.
    String elsewhere = AdviceCase.read("postgres-notes.txt").toString();
    AdviceSource.literals("insight", IMPERATIVE).stream()
        .filter(piece -> !elsewhere.contains("«" + piece.replaceFirst("^\\. ", "")))
        .filter(piece -> casesSaying(piece).isEmpty())
        .forEach(piece -> wrong.add("No case for: " + piece));
  }

  @Test
  void notesAndProfilesOnPostgresGiveTheRightAnswer() {
    runOnPostgres("postgres-notes.txt");
  }

  private void runOnSqlite(String cases) {
    Path file = harness.database("");
    run(cases, file, script -> Harness.direct(file, script));
  }

  private void runOnPostgres(String cases) {
    run(cases, postgres.database("SELECT 1"), postgres::direct);
  }

  private void run(String cases, Object database, Consumer<String> direct) {
    Server server = harness.serve("--db", database, "--allow-schema-changes", "--timeout", 120);
    direct.accept("CREATE TABLE t(x int, a int, b int)");
    for (AdviceCase each : AdviceCase.read(cases)) {
      each.marked('+').forEach(direct);
      List<String> messages = messages(server, each);
      drawn.put(each, messages);
      if (messages.isEmpty() != each.quotations().isEmpty()) {
        wrong.add("Nothing drawn, or nothing quoted: " + each);
      }
      for (String message : messages) {
        each.quotations().stream()
            .filter(quotation -> !message.contains(quotation))
            .forEach(quotation -> wrong.add(quotation + " is not in: " + message));
      }
      for (String line : each.marked(' ')) {
        String[] parts = line.split(" => ", -1);
        String[] results = parts[1].split(" ; ", -1);
        for (int i = 0; i < results.length; i++) {
          if (parts[0].matches(".*\\bt\\b.*")) {
            direct.accept("DELETE FROM t; INSERT INTO t " + ROWS_OF_T.get(i));
          }
          String found = result(server, AdviceCase.sql(parts[0]));
          if (!found.equals(results[i])) {
            wrong.add(parts[0] + " gave " + found + " and not " + results[i]);
          }
        }
      }
    }
  }

  private static List<String> messages(Server server, AdviceCase each) {
    List<String> messages = new ArrayList<>();
    for (String sql : each.marked('?')) {
      boolean reads = sql.startsWith("SELECT");
      Answer answer =
          server.call(reads ? "execute_query" : "execute", "sql", sql, "params", params(sql));
      if (answer.isError()) {
        messages.add(answer.text());
      } else if (reads
          && new Examined(server).notes(sql) instanceof List<String> notes
          && !notes.isEmpty()) {
        messages.add(String.join(" ", notes));
      }
    }
    for (String name : each.functions()) {
      String answer = server.call("execute_query", "sql", "SELECT " + name + "(x) FROM t").text();
      // This SQLite may have the function, and another not.
      boolean lacks = answer.matches("(?s).*(no such function|does not exist).*");
      messages.add(lacks ? answer : SqliteDialectHints.forFunction(name));
    }
    each.marked('%')
        .forEach(table -> messages.add(server.ok("profile_table", "table_name", table)));
    each.marked('~')
        .forEach(reason -> messages.add(SqliteDialectHints.forMessage(reason, List.of(), -1)));
    return messages;
  }

  private static String result(Server server, String sql) {
    List<String> statements = List.of(sql.split(" ;; ", -1));
    statements
        .subList(0, statements.size() - 1)
        .forEach(write -> server.ok("execute", "sql", write));
    Answer answer =
        server.call(
            "execute_query", "sql", statements.getLast(), "params", params(sql), "format", "json");
    if (answer.isError()) {
      return answer.text();
    }
    JsonNode rows = Json.MAPPER.readTree(answer.text()).get("rows");
    return rows.isEmpty()
        ? "none"
        : rows.valueStream()
            .map(row -> row.valueStream().map(AdviceTest::cell).collect(joining("|")))
            .collect(joining(", "));
  }

  /** A placeholder is bound to NULL. */
  private static List<?> params(String sql) {
    return Collections.nCopies(sql.contains("$1") ? 1 : 0, null);
  }

  private static String cell(JsonNode value) {
    String text = value.isNull() ? "NULL" : value.asString();
    return text.matches("-?\\d+\\.\\d+(E-?\\d+)?")
        ? new BigDecimal(text)
            .setScale(4, RoundingMode.HALF_UP)
            .stripTrailingZeros()
            .toPlainString()
        : text.isEmpty() ? "''" : text;
  }

  /** A hint may be a template, whose blanks stand for anything. */
  private List<AdviceCase> casesSaying(String hint) {
    List<String> parts = List.of(hint.split("%s", -1));
    return drawn.keySet().stream()
        .filter(
            each ->
                drawn.get(each).stream()
                    .anyMatch(message -> parts.stream().allMatch(message::contains)))
        .toList();
  }

  /** Some case draws the hint, and every call in it is run. */
  private void requireRun(String hint) {
    List<AdviceCase> cases = casesSaying(hint);
    List<String> quotations =
        cases.stream()
            .flatMap(each -> each.quotations().stream())
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
    String rest =
        quotations.stream().reduce(hint, (text, quotation) -> text.replace(quotation, " "));
    if (cases.isEmpty() || CALL.matcher(rest).find()) {
      wrong.add("No case for: " + rest);
    }
  }

  private void requireDrawn(String word, String hint) {
    Pattern pattern = Pattern.compile("(?i)\\W" + Pattern.quote(word) + "\\W");
    if (casesSaying(hint).stream()
        .noneMatch(
            each ->
                each.functions().contains(word)
                    || pattern.matcher(each.marked('?').toString()).find())) {
      wrong.add("No case for " + word + ": " + hint);
    }
  }
}
