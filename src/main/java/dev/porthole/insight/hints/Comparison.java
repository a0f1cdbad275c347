package dev.porthole.insight.hints;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.insight.shape.Term;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A term compared with one or more others, whichever side it was written on.
 *
 * @param operator as if the subject were on the left; BETWEEN is two comparisons
 */
record Comparison(Term subject, String operator, List<Term> others) {
  private static final Map<String, String> MIRRORED =
      Map.of("=", "=", "<>", "<>", "<", ">", "<=", ">=", ">", "<", ">=", "<=");

  /** One for each side that reads a column. */
  static List<Comparison> in(Term term) {
    if (!(term instanceof Term.Call call) || call.arguments().size() < 2) {
      return List.of();
    }
    List<Term> parts = call.arguments();
    Stream<Comparison> all =
        switch (call.name()) {
          case "=", "<>", "<", "<=", ">", ">=" -> both(parts.get(0), call.name(), parts.get(1));
          case "between" ->
              Stream.concat(
                  both(parts.get(0), ">=", parts.get(1)), both(parts.get(0), "<=", parts.get(2)));
          case "not between" ->
              Stream.concat(
                  both(parts.get(0), "<", parts.get(1)), both(parts.get(0), ">", parts.get(2)));
          case "in", "not in", "like", "not like", "ilike", "not ilike", "rlike" ->
              Stream.of(new Comparison(call.first(), call.name(), parts.subList(1, parts.size())));
          default -> Stream.empty();
        };
    return all.filter(
            comparison ->
                !(comparison.subject() instanceof Term.Subquery)
                    && !comparison.subject().fields().isEmpty())
        .toList();
  }

  private static Stream<Comparison> both(Term left, String operator, Term right) {
    return Stream.of(
        new Comparison(left, operator, List.of(right)),
        new Comparison(right, MIRRORED.getOrDefault(operator, operator), List.of(left)));
  }

  boolean isRange() {
    return operator.matches("[<>]=?");
  }

  boolean isPattern() {
    return operator.endsWith("like");
  }

  boolean isNegated() {
    return operator.equals("<>") || operator.startsWith("not ");
  }

  Term other() {
    return others.getFirst();
  }

  /** The literal texts that the subject is compared with. */
  List<String> texts() {
    return others.stream()
        .flatMap(
            other ->
                other instanceof Term.Constant(String _, Value.Text text)
                    ? Stream.of(text.value())
                    : Stream.empty())
        .toList();
  }

  /** SQL that holds where another term matches, as the subject would have to. */
  String matching(String sql) {
    String listed = others.stream().map(Term::sql).collect(joining(", "));
    return isPattern()
        ? sql + " " + operator.replace("not ", "") + " " + listed
        : others.size() == 1 ? sql + " = " + listed : sql + " IN (" + listed + ")";
  }
}
