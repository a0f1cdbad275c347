package dev.porthole.tools.output;

import dev.porthole.text.Wording;
import dev.porthole.tools.call.Progress;
import java.time.Duration;

/** Reports an export's rows a few times a second, and never a lower count after a fresh start. */
final class ExportProgress {
  private static final long NANOS_BETWEEN = Duration.ofMillis(200).toNanos();

  private final Progress progress;
  private long due = System.nanoTime();
  private long reported;

  ExportProgress(Progress progress) {
    this.progress = progress;
  }

  void reached(long rows) {
    if (rows > reported && System.nanoTime() - due >= 0) {
      reported = rows;
      due = System.nanoTime() + NANOS_BETWEEN;
      progress.report(rows, Wording.count(rows, "row") + " written");
    }
  }
}
