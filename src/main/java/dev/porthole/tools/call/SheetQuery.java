package dev.porthole.tools.call;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import java.util.ArrayList;
import java.util.List;

/** An item of {@code sheets}. */
public record SheetQuery(String name, Query query) {
  private static final int MAX_SHEETS = 100;

  /** The items of a call's {@code sheets}; none if it is absent. */
  public static List<SheetQuery> in(Arguments arguments) {
    List<?> items = arguments.array(Parameter.SHEETS.name());
    if (items.size() > MAX_SHEETS) {
      throw Failure.invalidArgument(
          "sheets has %s items. Give at most %s.".formatted(items.size(), MAX_SHEETS));
    }
    List<SheetQuery> sheets = new ArrayList<>();
    for (Object item : items) {
      try {
        Arguments fields = new Arguments(Parameter.SHEET, Arguments.statement(item));
        sheets.add(new SheetQuery(fields.text("name"), fields.query()));
      } catch (Failure e) {
        throw Failure.invalidArgument("item " + (sheets.size() + 1) + " of sheets: " + e.reason());
      }
    }
    return sheets;
  }
}
