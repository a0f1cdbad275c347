package dev.porthole.insight.stored;

import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import java.util.Optional;
import java.util.regex.Pattern;

/** A column by which an application marks a row as deleted, and keeps it. */
public final class DeletionMarker {
  private static final Pattern NAME =
      Pattern.compile(
          "(?i)z?_?(is_?|date_?|time_?)?(soft_?)?(deleted|removed|trashed|discarded|marked_?for_?deletion|del(ete)?_?(flag|flg)|delet(e|ion)_?(time|date))_?(at|on|date|time|ts|flag|yn)?");

  /** What applications store for a row that is not deleted, beside NULL. */
  private static final Pattern UNSET =
      Pattern.compile("(?i)|0|0\\.0|false|f|no?|null|(000[01]|1970-01-01|9999).*");

  /** A flag, or a time in any notation. */
  private static final Pattern SET = Pattern.compile("(?i)-?1|1\\.0|true|t|y|yes|(?=.*\\d).{8,}");

  private DeletionMarker() {}

  public static Optional<Column> of(Table table) {
    return table.columns().stream()
        .filter(column -> !column.masked() && NAME.matcher(column.name()).matches())
        .findFirst();
  }

  /** Whether a marker's value, as text, says that its row is deleted. */
  public static boolean isSet(String text) {
    return !UNSET.matcher(text).matches();
  }

  /** Whether a marker could hold this text. A count of deleted things has such a name too. */
  public static boolean fits(String text) {
    return !isSet(text) || SET.matcher(text).matches();
  }
}
