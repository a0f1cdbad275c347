package dev.porthole.render.schema;

import dev.porthole.render.Budget;
import dev.porthole.render.Cells;
import dev.porthole.text.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntFunction;

/** Many tables within a budget. A schema that is too large sheds detail, step by step. */
public final class Overview {
  private static final int MIN_FOLDED = 3;
  private static final int MAX_TITLES_IN_FOLD = 8;
  private static final int WIDE_TABLE = 100;
  private static final String THE_REST =
      " Give inspect_schema a table_name for one table, or a pattern such as ";

  private final String heading;
  private final List<TableText> tables;
  private final Budget budget;
  private final Map<Detail, IdentityHashMap<TableText, String>> bodies =
      new EnumMap<>(Detail.class);

  public Overview(String heading, List<TableText> tables, Budget budget) {
    this.heading = heading;
    this.tables = tables;
    this.budget = budget;
  }

  /** Every table in full, if that fits. */
  public Optional<String> whole() {
    return cannotFit(tables, Detail.FULL)
        ? Optional.empty()
        : fitting(entries(tables, Detail.FULL), Detail.FULL, "");
  }

  /** The most that fits, starting from this much detail. */
  public String write(Detail wanted) {
    List<TableText> narrow = tables.stream().map(table -> table.narrowed(WIDE_TABLE)).toList();
    for (Detail detail : EnumSet.range(wanted, Detail.NAMES)) {
      if (cannotFit(narrow, detail)) {
        continue;
      }
      String omitted = detail == wanted ? "" : "Left out to fit: " + detail.omitted() + ".";
      String folds = omitted + " Tables of one shape are folded.";
      String cuts = omitted + " Wide tables are cut short, and those of one shape folded.";
      Optional<String> text =
          fitting(entries(tables, detail), detail, omitted)
              .or(() -> fitting(folded(tables, detail), detail, folds))
              // A few very wide tables must not cost all the others their columns.
              .or(() -> fitting(folded(narrow, detail), detail, cuts));
      if (text.isPresent()) {
        return text.get();
      }
    }
    return firstNames();
  }

  /** However they are folded, each shape is written once. Stops as soon as those alone overflow. */
  private boolean cannotFit(List<TableText> some, Detail detail) {
    Set<String> shapes = new HashSet<>();
    long length = 0;
    for (int i = 0; i < some.size() && length <= budget.characters(); i++) {
      String shape = body(some.get(i), detail);
      length += shapes.add(shape) ? shape.length() : 0;
    }
    return length > budget.characters();
  }

  /** Each way of fitting asks for the same words again. */
  private String body(TableText table, Detail detail) {
    return bodies
        .computeIfAbsent(detail, _ -> new IdentityHashMap<>())
        .computeIfAbsent(table, _ -> table.body(detail));
  }

  private Optional<String> fitting(List<String> entries, Detail detail, String losses) {
    String footer = losses.isEmpty() ? "" : "\n\n" + losses.strip() + theRest(tables.size() / 2);
    return Optional.of(join(entries, detail) + footer).filter(text -> budget.holds(List.of(text)));
  }

  private List<String> entries(List<TableText> some, Detail detail) {
    return some.stream().map(table -> table.title(detail) + body(table, detail)).toList();
  }

  private String join(List<String> entries, Detail detail) {
    return entries.isEmpty()
        ? heading
        : heading
            + "\n\n"
            + String.join(detail.includes(Detail.DESCRIPTIONS) ? "\n" : ", ", entries);
  }

  /** Tables with the same columns, or failing columns with the same name but for digits, as one. */
  private List<String> folded(List<TableText> some, Detail detail) {
    Map<String, List<TableText>> shapes = new LinkedHashMap<>();
    for (TableText table : some) {
      String shape =
          (detail.includes(Detail.KEYS) ? table.table().kind() : family(table))
              + body(table, detail);
      shapes.computeIfAbsent(shape, _ -> new ArrayList<>()).add(table);
    }
    List<String> entries = new ArrayList<>();
    for (List<TableText> same : shapes.values()) {
      if (same.size() < MIN_FOLDED) {
        entries.addAll(entries(same, detail));
      } else {
        entries.add(titles(same, detail) + body(same.getFirst(), detail));
      }
    }
    return entries;
  }

  /** Every name stays, except that a numbered run is given by its ends. */
  private static String titles(List<TableText> same, Detail detail) {
    Map<String, List<TableText>> families = new LinkedHashMap<>();
    same.forEach(
        table -> families.computeIfAbsent(family(table), _ -> new ArrayList<>()).add(table));
    StringJoiner titles = new StringJoiner(", ");
    for (List<TableText> family : families.values()) {
      if (family.size() <= MAX_TITLES_IN_FOLD) {
        family.forEach(table -> titles.add(table.title(detail)));
      } else {
        List<String> names =
            family.stream()
                .map(table -> table.title(Detail.NAMES))
                .sorted(Comparator.comparingInt(String::length).thenComparing(name -> name))
                .toList();
        String count = Wording.count(names.size(), "table");
        titles.add(names.getFirst() + " … " + names.getLast() + " (" + count + ")");
      }
    }
    return titles.toString();
  }

  private static String family(TableText table) {
    return table.table().name().replaceAll("\\d+", "#");
  }

  private String firstNames() {
    List<String> names = tables.stream().map(table -> table.title(Detail.NAMES)).toList();
    IntFunction<String> rest =
        count -> Wording.count(names.size() - count) + " more do not fit." + theRest(count);
    IntFunction<List<String>> first =
        count -> List.of(join(names.subList(0, count), Detail.NAMES) + "\n\n" + rest.apply(count));
    String none = Wording.count(names.size(), "table") + " do not fit." + theRest(0);
    return budget
        .largest(0, names.size() - 1, first)
        .map(List::getFirst)
        .orElseGet(() -> budget.cut(none + "\n" + heading));
  }

  private String theRest(int example) {
    if (tables.isEmpty()) {
      return "";
    }
    String name = tables.get(example).table().name();
    int length = name.codePointCount(0, name.length());
    return THE_REST
        + Cells.oneLine(Wording.start(name, Math.max(1, length - 2)))
        + "* for several.";
  }
}
