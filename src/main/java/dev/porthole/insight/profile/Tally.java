package dev.porthole.insight.profile;

import dev.porthole.database.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How often each value of one column occurs among the rows that were read. */
final class Tally {
  /** A distinct value. */
  static final class Entry {
    private final Value value;
    private long rows;

    private Entry(Value value) {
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

  private final Map<Value, Entry> entries = new LinkedHashMap<>();
  private long nulls;
  private long filled;

  void add(Value value) {
    if (value instanceof Value.Null) {
      nulls++;
    } else {
      filled++;
      entries.computeIfAbsent(value, Entry::new).rows++;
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
  List<Entry> entries() {
    List<Entry> sorted = new ArrayList<>(entries.values());
    sorted.sort((one, other) -> Long.compare(other.rows, one.rows));
    return sorted;
  }

  static long rows(Collection<Entry> some) {
    long rows = 0;
    for (Entry entry : some) {
      rows += entry.rows;
    }
    return rows;
  }
}
