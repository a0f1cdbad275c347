package dev.porthole.policy;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The rules for one database.
 *
 * @param only lists of table patterns; a table is seen only if every list names it
 */
public record Policy(List<Rule> rules, List<List<String>> only) {
  public static final Policy NONE = new Policy(List.of(), List.of());

  /** Reads the rules as the owner wrote them. */
  public static Policy of(List<String> hide, List<String> mask, List<String> only) {
    return new Policy(
        Stream.concat(hide.stream().map(Rule::hide), mask.stream().map(Rule::mask)).toList(),
        only.isEmpty() ? List.of() : List.of(only.stream().map(String::strip).toList()));
  }

  public boolean isEmpty() {
    return rules.isEmpty() && only.isEmpty();
  }

  /** Both policies at once. Rules only ever add up. */
  public Policy and(Policy other) {
    return new Policy(
        Stream.concat(rules.stream(), other.rules.stream()).distinct().toList(),
        Stream.concat(only.stream(), other.only.stream()).distinct().toList());
  }

  public boolean hides(String table) {
    return rules.stream()
            .anyMatch(rule -> rule.protection() == Protection.HIDE && rule.names(table))
        || only.stream()
            .anyMatch(list -> list.stream().noneMatch(name -> new Wildcard(name).matches(table)));
  }

  /** The patterns that name none of these tables, given with their columns, and no column. */
  public List<String> unmatched(Map<String, List<String>> tables) {
    Stream<String> ofRules =
        rules.stream()
            .filter(
                rule ->
                    tables.entrySet().stream()
                        .noneMatch(
                            table ->
                                rule.names(table.getKey())
                                    || table.getValue().stream()
                                        .anyMatch(column -> rule.names(table.getKey(), column))))
            .map(Rule::pattern);
    Stream<String> ofOnly =
        only.stream()
            .flatMap(List::stream)
            .filter(name -> tables.keySet().stream().noneMatch(new Wildcard(name)::matches));
    return Stream.concat(ofRules, ofOnly).distinct().toList();
  }

  /** The strongest protection that a rule gives this column, by its name or its table's. */
  public Protection protection(String table, String column) {
    return rules.stream()
        .filter(rule -> rule.names(table) || rule.names(table, column))
        .map(Rule::protection)
        .max(Comparator.naturalOrder())
        .orElse(Protection.NONE);
  }
}
