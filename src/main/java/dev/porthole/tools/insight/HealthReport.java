package dev.porthole.tools.insight;

import dev.porthole.database.schema.HealthCheck;
import dev.porthole.render.Budget;
import dev.porthole.render.Cells;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The answer of check_health. Findings are dropped to fit; what was not seen never is. */
final class HealthReport {
  private static final int MAX_OF_A_CHECK = 8;
  private static final int MAX_REASONS = 3;

  private record HealthFinding(HealthCheck.Severity severity, String evidence, String fix) {}

  private record CheckResult(String subject, List<HealthFinding> found, List<String> reasons)
      implements HealthCheck.FindingSink {
    @Override
    public void add(HealthCheck.Severity severity, String evidence, String fix) {
      found.add(new HealthFinding(severity, evidence, fix));
    }

    @Override
    public void unseen(String why) {
      reasons.add(why);
    }
  }

  private final String heading;
  private final List<CheckResult> results = new ArrayList<>();

  HealthReport(String heading) {
    this.heading = heading;
  }

  /** Where one check reports. */
  HealthCheck.FindingSink section(String subject) {
    results.add(new CheckResult(subject, new ArrayList<>(), new ArrayList<>()));
    return results.getLast();
  }

  List<String> within(Budget budget) {
    List<HealthFinding> shown =
        results.stream()
            .flatMap(result -> worstFirst(result.found().stream()).limit(MAX_OF_A_CHECK))
            .collect(
                Collectors.collectingAndThen(
                    Collectors.toList(), all -> worstFirst(all.stream()).toList()));
    IntFunction<List<String>> text = count -> List.of(text(shown.subList(0, count)));
    return Optional.of(text.apply(shown.size()))
        .filter(budget::holds)
        .or(() -> budget.largest(0, shown.size() - 1, text))
        .orElseGet(() -> text.apply(0));
  }

  private static Stream<HealthFinding> worstFirst(Stream<HealthFinding> findings) {
    return findings.sorted(Comparator.comparing(HealthFinding::severity));
  }

  private String text(List<HealthFinding> shown) {
    long all = results.stream().mapToLong(result -> result.found().size()).sum();
    StringJoiner lines = new StringJoiner("\n");
    lines.add(
        heading + ": " + (all == 0 ? "no problem found." : Wording.count(all, "finding") + ".\n"));
    for (HealthFinding finding : shown) {
      lines.add(Names.fold(finding.severity().name()) + ": " + Cells.oneLine(finding.evidence()));
      if (!finding.fix().isEmpty()) {
        lines.add("  " + Cells.oneLine(finding.fix()) + ";");
      }
    }
    List<String> more = new ArrayList<>();
    List<String> passed = new ArrayList<>();
    Map<String, List<String>> unseen = new LinkedHashMap<>();
    for (CheckResult result : results) {
      long left = result.found().stream().filter(finding -> !shown.contains(finding)).count();
      if (left > 0) {
        more.add(Wording.count(left) + " on " + result.subject());
      }
      if (!result.reasons().isEmpty()) {
        unseen
            .computeIfAbsent(Wording.some(result.reasons(), MAX_REASONS), _ -> new ArrayList<>())
            .add(result.subject());
      } else if (result.found().isEmpty()) {
        passed.add(result.subject());
      }
    }
    if (!more.isEmpty()) {
      lines.add("Left out, until these are fixed: " + String.join(", ", more) + ".");
    }
    if (!passed.isEmpty()) {
      lines.add((all == 0 ? "" : "\n") + "Passed: " + String.join(", ", passed) + ".");
    }
    unseen.forEach(
        (why, subjects) ->
            lines.add(
                Cells.oneLine(
                    "Not fully checked: " + String.join(", ", subjects) + " (" + why + ").")));
    return lines.toString();
  }
}
