package dev.porthole.sqlite.write;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.change.Write;
import dev.porthole.database.change.Written;
import dev.porthole.sqlite.ffi.Library;
import dev.porthole.sqlite.storage.Storage;
import java.util.function.Supplier;

/** Every write of one process. */
@SuppressWarnings("DoNotCallSuggester")
public final class Writes {
  public Writes(Supplier<Library> library) {}

  public Written run(Storage storage, Write write, Deadline deadline) {
    throw Failure.blocked("this build cannot write.");
  }

  public Written undo(Storage storage, String changeId, Deadline deadline) {
    throw Failure.blocked("this build cannot write.");
  }
}
