package dev.porthole.sqlite.plan;

import dev.porthole.database.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One line of EXPLAIN QUERY PLAN, and those below it. Its wording is known from 3.37 on. */
record QueryPlanLine(String detail, List<QueryPlanLine> children) {
  private static final Pattern READ =
      Pattern.compile(
          "(?:SCAN|SEARCH) (?:main\\.)?(.+?)(?: EXISTS)?(?: (USING .*?|VIRTUAL TABLE .*?))?(?:"
              + " LEFT-JOIN)?",
          Pattern.DOTALL);
  private static final Pattern INDEX =
      Pattern.compile("USING (?:COVERING )?INDEX (.+?)(?: \\(.*\\?.*\\))?", Pattern.DOTALL);

  /** The top lines, from rows of id, parent, nothing and detail. */
  static List<QueryPlanLine> tree(List<List<Value>> rows) {
    QueryPlanLine root = new QueryPlanLine("", new ArrayList<>());
    Map<Long, QueryPlanLine> byId = new HashMap<>();
    for (List<Value> row : rows) {
      QueryPlanLine line = new QueryPlanLine(row.get(3).asText(), new ArrayList<>());
      byId.getOrDefault(row.get(1).asLong(), root).children().add(line);
      byId.put(row.get(0).asLong(), line);
    }
    return root.children();
  }

  /** Every line, parents first. */
  static Stream<QueryPlanLine> flatten(List<QueryPlanLine> lines) {
    return lines.stream().flatMap(line -> Stream.concat(Stream.of(line), flatten(line.children())));
  }

  /** The table or alias that the line reads, if it reads one. */
  Optional<String> source() {
    return group(READ, detail, 1);
  }

  /** How it is read, such as {@code USING INDEX i (a=?)}; empty for row by row. */
  String method() {
    return group(READ, detail, 2).orElse("");
  }

  /** The name of the stored index that it uses, or empty. */
  String index() {
    return group(INDEX, method(), 1).orElse("");
  }

  /** What narrows a search, such as {@code a=?} and {@code b>?}. */
  List<String> constraints() {
    String method = method();
    int open = method.indexOf(" (", method.indexOf(index()) + index().length());
    return !method.startsWith("USING") || open < 0 || !method.endsWith(")")
        ? List.of()
        : List.of(method.substring(open + 2, method.length() - 1).split(" AND ", -1));
  }

  /** The columns that must equal a value. */
  List<String> equalities() {
    return constraints().stream()
        .filter(term -> term.endsWith("=?"))
        .map(term -> term.substring(0, term.length() - 2))
        .toList();
  }

  boolean sorts() {
    return detail.startsWith("USE TEMP B-TREE FOR ");
  }

  private static Optional<String> group(Pattern pattern, String text, int group) {
    Matcher match = pattern.matcher(text);
    return match.matches() ? Optional.ofNullable(match.group(group)) : Optional.empty();
  }
}
