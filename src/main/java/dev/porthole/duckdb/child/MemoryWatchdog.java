package dev.porthole.duckdb.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.slf4j.LoggerFactory;

/** Ends the process when it grows too large. DuckDB's own limit covers only some of its memory. */
public final class MemoryWatchdog {
  public static final int EXIT_STATUS = 73;

  /** The rest of 2 GB is for the server, and for what can be taken between two looks. */
  private static final long MAX_BYTES = 1_600L << 20;

  private static final Path STATUS = Path.of("/proc/self/status");

  private MemoryWatchdog() {}

  static void start(BooleanSupplier busy) {
    Duration interval = Duration.ofMillis(Files.exists(STATUS) ? 10 : 100);
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try {
                while (!busy.getAsBoolean() || residentBytes() < MAX_BYTES) {
                  Thread.sleep(interval);
                }
              } catch (IOException | InterruptedException e) {
                LoggerFactory.getLogger(MemoryWatchdog.class)
                    .error("Memory cannot be measured.", e);
              } finally {
                Runtime.getRuntime().halt(EXIT_STATUS);
              }
            });
  }

  private static long residentBytes() throws IOException {
    if (Files.exists(STATUS)) {
      String status = Files.readString(STATUS);
      int at = status.indexOf("VmRSS:") + "VmRSS:".length();
      return Long.parseLong(status.substring(at, status.indexOf("kB", at)).strip()) << 10;
    }
    if (File.separatorChar == '\\') {
      return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
          .getCommittedVirtualMemorySize();
    }
    Process ps =
        new ProcessBuilder(
                "/bin/ps", "-o", "rss=", "-p", Long.toString(ProcessHandle.current().pid()))
            .start();
    try (InputStream out = ps.getInputStream()) {
      return Long.parseLong(new String(out.readAllBytes(), UTF_8).strip()) << 10;
    }
  }
}
