package dev.porthole.insight.profile;

import dev.porthole.database.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How often each value of one column occurs among the rows that were read. */
final class ValueCounts {
  /** A distinct value. */
  static final class ValueCount {
    private final Value value;
    private long rows;

    private ValueCount(Value value) {
      this.value = value;
    }

    Value value() {
      return value;
    }

    long rows() {
      return rows;
    }

    String text() {
      return value.asText();
    }

    boolean isText() {
      return value instanceof Value.Text;
    }
  }

  private final Map<Value, ValueCount> entries = new LinkedHashMap<>();
  private long nulls;
  private long filled;

  void add(Value value) {
    if (value instanceof Value.Null) {
      nulls++;
    } else {
      filled++;
      entries.computeIfAbsent(value, ValueCount::new).rows++;
    }
  }

  long nulls() {
    return nulls;
  }

  /** The rows that are not NULL. */
  long filled() {
    return filled;
  }

  /** The commonest first. */
  List<ValueCount> entries() {
    List<ValueCount> sorted = new ArrayList<>(entries.values());
    sorted.sort((one, other) -> Long.compare(other.rows, one.rows));
    return sorted;
  }

  static long rows(Collection<ValueCount> some) {
    long rows = 0;
    for (ValueCount entry : some) {
      rows += entry.rows;
    }
    return rows;
  }
}
