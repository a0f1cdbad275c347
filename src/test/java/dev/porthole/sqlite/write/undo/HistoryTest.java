package dev.porthole.sqlite.write.undo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.Harness;
import dev.porthole.database.history.UndoRowsReader;
import dev.porthole.database.history.UndoRowsWriter;
import dev.porthole.sqlite.storage.FileStorage;
import dev.porthole.sqlite.storage.Storage;
import dev.porthole.sqlite.write.rows.Row;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Porthole no longer uses this class, but it was released. */
@SuppressWarnings("deprecation")
class HistoryTest {
  @Test
  void theOldestChangeGoesPastTheSizeLimit() {
    UndoRowsWriter megabyte = new UndoRowsWriter();
    megabyte.bytes(new byte[1 << 20]);
    Row row = Row.read(new UndoRowsReader(megabyte.toBytes())).orElseThrow();
    List<Change.Difference> rows = Collections.nCopies(40, new Change.Difference(row, null));
    Change change =
        new Change(
            List.of(), List.of(new Change.TableChanges(null, List.of(), rows)), null, null, null);
    Storage storage = new FileStorage(() -> Harness.SQLITE, Path.of("test.db"), true);
    History history = new History();

    String first = history.add(storage, change);
    String second = history.add(storage, change);

    assertThatThrownBy(() -> history.find(storage, first)).hasMessageContaining("no change");
    assertThat(history.find(storage, second)).isSameAs(change);
  }
}
