package dev.porthole.postgres.catalog;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Types and defaults as people write them, where the catalog spells them out. */
final class ShortSpelling {

  /** A cast that the server adds to a literal. One with a length could change the value. */
  private static final Pattern CAST_LITERAL =
      Pattern.compile("('(?:[^']|'')*+'|NULL)::[\\w .\"]+(?:\\[])?");

  private ShortSpelling() {}

  /** In a type, or in a function's signature. */
  static String types(String text) {
    return text.replace("character varying", "varchar")
        .replace("bit varying", "varbit")
        .replaceAll("\\bcharacter\\(", "char(")
        .replace(" without time zone", "")
        .replaceAll("\\b(time(?:stamp)?)(\\(\\d\\))? with time zone", "$1tz$2");
  }

  /** Whether the default is the one that a serial type gives. */
  static boolean isSerial(String table, CatalogEntry.Attribute column) {
    String sequence = Pattern.quote(table + "_" + column.name() + "_seq");
    return column.defaultValue().matches("nextval\\('(.*\\.)?\"?" + sequence + "\"?'::regclass\\)");
  }

  static String defaultValue(String expression) {
    Matcher literal = CAST_LITERAL.matcher(expression);
    return literal.matches()
        ? literal.group(1)
        : types(expression.replaceFirst("^(nextval\\('.*')::regclass\\)$", "$1)"));
  }
}
