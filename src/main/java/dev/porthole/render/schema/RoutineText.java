package dev.porthole.render.schema;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.schema.Routine;
import dev.porthole.render.Budget;
import dev.porthole.render.Cells;
import dev.porthole.text.Wording;
import java.util.List;
import java.util.stream.Stream;

/** A database's own functions in words. */
public final class RoutineText {
  private static final int MAX_LENGTH = 1_500;
  private static final int MAX_DESCRIPTION_LENGTH = 100;

  private RoutineText() {}

  /** A paragraph on those that a query can call: with their signatures, or else their names. */
  public static String overview(List<Routine> routines, Budget whole) {
    List<Routine> functions = routines.stream().filter(Routine::isFunction).toList();
    if (functions.isEmpty()) {
      return "";
    }
    Budget budget = new Budget(Math.min(MAX_LENGTH, whole.characters() / 8));
    String full =
        functions.stream().map(RoutineText::line).collect(joining("\n", "\n\nFunctions:\n", ""));
    List<String> names =
        functions.stream().map(each -> Cells.oneLine(each.name())).distinct().toList();
    return budget.holds(List.of(full))
        ? full
        : budget
            .largest(
                1,
                names.size(),
                count -> List.of("\n\nFunctions (see search): " + Wording.some(names, count)))
            .map(List::getFirst)
            .orElse("");
  }

  /** Those of one name, in full. */
  public static String sheet(List<Routine> overloads, List<String> definitions) {
    return Stream.concat(overloads.stream().map(RoutineText::line), definitions.stream())
        .collect(joining("\n\n"));
  }

  private static String line(Routine routine) {
    String words = Wording.excerpt(routine.description(), MAX_DESCRIPTION_LENGTH);
    return Cells.oneLine(
        routine.name() + routine.signature() + (words.isEmpty() ? "" : ": " + words));
  }
}
