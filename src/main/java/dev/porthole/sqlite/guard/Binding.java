package dev.porthole.sqlite.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.sql.Dialect;
import dev.porthole.sqlite.ffi.Prepared;

/** Binds a query's values to its placeholders. */
public final class Binding {
  private Binding() {}

  /** Fails unless every placeholder has a value and every positional value a placeholder. */
  public static void bind(Prepared statement, Query query) {
    int count = statement.parameterCount();
    if (count > 0 && query.named().isEmpty() && query.positional().isEmpty() && isExplain(query)) {
      return;
    }
    if (query.named().isEmpty() && query.positional().size() != count) {
      throw query.miscounted(count, "Give one for each.");
    }
    for (int index = 1; index <= count; index++) {
      bind(statement, index, valueOf(statement.parameterName(index), index, query));
    }
  }

  /** A plan can be had without the values. */
  private static boolean isExplain(Query query) {
    return query.single(Dialect.SQLITE).isExplain();
  }

  private static Value valueOf(String placeholder, int index, Query query) {
    if (query.named().isEmpty()) {
      // SQLite numbers $2 by where it first appears; its author meant the second value.
      int number =
          placeholder.matches("[$:][1-9]\\d{0,5}")
              ? Integer.parseInt(placeholder.substring(1))
              : index;
      if (number <= query.positional().size()) {
        return query.positional().get(number - 1);
      }
    } else if (placeholder.isEmpty()) {
      throw Failure.invalidArgument(
          "params must be an array for ? placeholders; an object is for :name.");
    } else if (query.named().get(placeholder.substring(1)) instanceof Value value) {
      return value;
    }
    throw Failure.invalidArgument("params has no value for " + placeholder + ".");
  }

  /** Binds one value, counted from 1. */
  public static void bind(Prepared statement, int index, Value value) {
    switch (value) {
      case Value.Null _ -> statement.bindNull(index);
      case Value.Int number -> statement.bindInteger(index, number.value());
      case Value.Real number -> statement.bindReal(index, number.value());
      case Value.Decimal number -> statement.bindReal(index, Double.parseDouble(number.digits()));
      case Value.Bool truth -> statement.bindInteger(index, truth.value() ? 1 : 0);
      case Value.Text text -> statement.bindText(index, text.value().getBytes(UTF_8));
      case Value.Blob blob -> statement.bindBlob(index, blob.bytes());
    }
  }
}
