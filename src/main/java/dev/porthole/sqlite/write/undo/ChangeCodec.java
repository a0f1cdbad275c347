package dev.porthole.sqlite.write.undo;

import static java.util.stream.Collectors.toMap;

import dev.porthole.database.Value;
import dev.porthole.database.history.UndoRowsReader;
import dev.porthole.database.history.UndoRowsWriter;
import dev.porthole.database.schema.ForeignKey;
import dev.porthole.sqlite.write.rows.Layout;
import dev.porthole.sqlite.write.rows.Row;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A change as version 1 of the undo history stores it. Every later release must read this. */
public final class ChangeCodec {
  private ChangeCodec() {}

  public static void write(Change change, UndoRowsWriter out) {
    out.list(change.tables, out::text);
    out.list(change.parts, part -> writePart(part, out));
    writeCounters(change.countersBefore, out);
    writeCounters(change.countersAfter, out);
    out.list(
        change.loose.orphans(),
        orphan -> {
          writeLink(orphan.link(), out);
          orphan.value().write(out);
        });
    out.list(
        change.loose.adopted().entrySet(),
        children -> {
          writeLink(children.getKey(), out);
          out.number(children.getValue());
        });
  }

  public static Change read(UndoRowsReader in) {
    return new Change(
        in.list(in::text),
        in.list(() -> readPart(in)),
        readCounters(in),
        readCounters(in),
        new ForeignKeyCheck.DanglingReferences(
            Set.copyOf(
                in.list(
                    () -> new ForeignKeyCheck.Orphan(readLink(in), Row.read(in).orElseThrow()))),
            asMap(in.list(() -> Map.entry(readLink(in), in.number())))));
  }

  private static void writePart(Change.TableChanges part, UndoRowsWriter out) {
    part.layout().write(out);
    out.list(part.definition(), out::text);
    out.list(
        part.differences(),
        row -> {
          writeRow(row.before(), out);
          writeRow(row.after(), out);
        });
  }

  private static void writeRow(@Nullable Row row, UndoRowsWriter out) {
    if (row == null) {
      out.bytes(null);
    } else {
      row.write(out);
    }
  }

  private static Change.TableChanges readPart(UndoRowsReader in) {
    return new Change.TableChanges(
        Layout.read(in),
        in.list(in::text),
        in.list(() -> new Change.Difference(Row.read(in).orElse(null), Row.read(in).orElse(null))));
  }

  private static void writeCounters(AutoincrementCounters counters, UndoRowsWriter out) {
    out.list(
        counters.values().entrySet(),
        counter -> {
          out.text(counter.getKey());
          out.number(counter.getValue().asLong());
        });
  }

  private static AutoincrementCounters readCounters(UndoRowsReader in) {
    return new AutoincrementCounters(
        asMap(in.list(() -> Map.<String, Value>entry(in.text(), new Value.Int(in.number())))));
  }

  private static void writeLink(ForeignKeyCheck.ForeignKeyLink link, UndoRowsWriter out) {
    out.text(link.child());
    out.list(link.key().columns(), out::text);
    out.text(link.key().table());
    out.list(link.key().targets(), out::text);
    out.text(link.key().actions());
  }

  private static ForeignKeyCheck.ForeignKeyLink readLink(UndoRowsReader in) {
    return new ForeignKeyCheck.ForeignKeyLink(
        in.text(), new ForeignKey(in.list(in::text), in.text(), in.list(in::text), in.text()));
  }

  private static <K, V> Map<K, V> asMap(List<Map.Entry<K, V>> entries) {
    return entries.stream().collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
