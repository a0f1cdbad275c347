package dev.porthole.files;

import static java.util.stream.Collectors.toSet;

import dev.porthole.sql.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A column of a data file.
 *
 * @param type in SQL; every value can be cast to it with no loss
 * @param note how its values were read, or why they stay text; empty if that is plain
 */
public record DataColumn(String name, String type, String note) {
  public static final String TEXT = "VARCHAR";

  /** A table's name, with a number if another has it in any letter case. */
  public static String freeName(String wanted, List<String> taken) {
    return uniqueNames(Stream.concat(taken.stream(), Stream.of(wanted)).toList()).getLast();
  }

  /** The names, trimmed, with a number for each that is empty or repeated in any letter case. */
  public static List<String> uniqueNames(List<String> headings) {
    List<String> plain =
        headings.stream().map(text -> text.replaceAll("[\\s\\p{Z}\\p{Cc}]+", " ").strip()).toList();
    Set<String> given = plain.stream().map(Names::fold).collect(toSet());
    Set<String> taken = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (String heading : plain) {
      String base = heading.isEmpty() ? "column" + (names.size() + 1) : heading;
      String name = base;
      for (int n = 2;
          (!name.equals(heading) && given.contains(Names.fold(name)))
              || !taken.add(Names.fold(name));
          n++) {
        name = base + "_" + n;
      }
      names.add(name);
    }
    return names;
  }
}
