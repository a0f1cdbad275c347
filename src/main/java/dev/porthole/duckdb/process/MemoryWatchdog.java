package dev.porthole.duckdb.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells when the child must be killed for its size, as DuckDB's own limit covers only some of its
 * memory. A JVM that ends itself first waits for its native threads, which go on allocating.
 */
final class MemoryWatchdog {
  /** The rest of 2 GB is for the server, and for what can be taken between two looks. */
  private static final long MAX_KILOBYTES = 1_550L << 10;

  private static final Pattern KILOBYTES =
      Pattern.compile("(?:VmRSS:\\s*|\\A\\s*|\")(\\d[\\d,.\\h]*)(?: ?[kK]|\\s*\\z)");

  private MemoryWatchdog() {}

  /** Returns once the process is too large or has ended. It is measured only while it is busy. */
  static void awaitExcess(Process process, BooleanSupplier busy) throws InterruptedException {
    Path status = Path.of("/proc", Long.toString(process.pid()), "status");
    boolean linux = Files.exists(Path.of("/proc/self/status"));
    try {
      while (!process.waitFor(Duration.ofMillis(linux ? 10 : 100))) {
        if (busy.getAsBoolean()) {
          Matcher resident =
              KILOBYTES.matcher(linux ? Files.readString(status) : listed(process.pid()));
          if (resident.find()
              && Long.parseLong(resident.group(1).replaceAll("\\D", "")) > MAX_KILOBYTES) {
            return;
          }
        }
      }
    } catch (IOException e) {
      // A process that cannot be measured must not run on. Usually it has just ended.
      process.waitFor(Duration.ofMillis(100));
    }
  }

  private static String listed(long pid) throws IOException {
    List<String> command =
        File.separatorChar == '\\'
            ? List.of("tasklist", "/NH", "/FO", "CSV", "/FI", "PID eq " + pid)
            : List.of("/bin/ps", "-o", "rss=", "-p", Long.toString(pid));
    try (InputStream out = new ProcessBuilder(command).start().getInputStream()) {
      return new String(out.readAllBytes(), ISO_8859_1);
    }
  }
}
