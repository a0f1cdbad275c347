package dev.porthole.duckdb.process;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.duckdb.child.ChildMain;
import dev.porthole.duckdb.child.ChildMessage;
import dev.porthole.duckdb.child.MemoryWatchdog;
import dev.porthole.duckdb.ffi.DuckDbLibrary;
import dev.porthole.duckdb.process.ProcessEnded.EndCause;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The child process. A server has one at a time, so that one cap holds for all its databases. */
public final class DuckDbProcess {
  private static final Duration IDLE = Duration.ofMinutes(10);

  /** No password or option of the server's reaches the child. */
  private static final Set<String> INHERITED =
      Set.of("LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH", "SystemRoot");

  private static @Nullable DuckDbProcess current;

  private final Process process;
  private final DataOutputStream out;
  private final Map<Integer, DuckDbChannel> channels = new ConcurrentHashMap<>();
  private final Set<Integer> instances = ConcurrentHashMap.newKeySet();
  private final AtomicInteger numbers = new AtomicInteger();
  private final CompletableFuture<ProcessEnded> end = new CompletableFuture<>();
  private volatile long lastUsed = System.nanoTime();
  private volatile @Nullable EndCause killedAs;

  private DuckDbProcess() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command())
            .directory(requireNonNull(DuckDbLibrary.file().getParent()).toFile());
    builder.environment().keySet().retainAll(INHERITED);
    process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    out = new DataOutputStream(process.getOutputStream());
    Thread.ofPlatform().name("porthole-duckdb").daemon().start(this::readReplies);
    endWhenIdle();
  }

  /** The one that runs, which is started if there is none. */
  public static synchronized DuckDbProcess running() {
    try {
      if (current == null || !current.isAlive()) {
        current = new DuckDbProcess();
      }
      return current;
    } catch (IOException e) {
      throw Failure.unavailable(
          "DuckDB's process cannot be started ("
              + e.getMessage()
              + "). Check the system's limits on processes and memory.");
    }
  }

  private static List<String> command() {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // It leaves no file behind, whatever ends it.
    command.addAll(
        List.of(
            "-XX:-UsePerfData", "-XX:+SuppressFatalErrorMessage", "-XX:-CreateCoredumpOnCrash"));
    command.addAll(List.of("-XX:+UseSerialGC", "-Xms96m", "-Xmn64m", "-Xmx768m"));
    command.addAll(List.of("-Xlog:disable", "-XX:+DisplayVMOutputToStderr"));
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(entry -> Path.of(entry).toAbsolutePath().toString())
            .collect(joining(File.pathSeparator));
    if (System.getProperty("porthole.launcher") == null) {
      command.addAll(
          List.of(
              "--enable-native-access=ALL-UNNAMED", "-cp", classPath, ChildMain.class.getName()));
    } else {
      // The launcher's start-up cache serves only a JVM that is started in the same way.
      ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
          .filter(option -> option.startsWith("-XX:AOTCache="))
          .forEach(command::add);
      command.addAll(List.of("-D" + ChildMain.PROPERTY, "-jar", classPath));
    }
    return command;
  }

  public boolean isAlive() {
    return killedAs == null && !end.isDone();
  }

  /** A number for an instance of DuckDB, which its first channel creates. */
  public int newInstance() {
    int instance = numbers.incrementAndGet();
    instances.add(instance);
    return instance;
  }

  public DuckDbChannel connect(int instance, Deadline deadline) {
    DuckDbChannel channel = newChannel(deadline);
    try {
      channel.request(
          ChildMessage.MessageType.CONNECT, ChildMessage.oneRow(Integer.toString(instance)));
      return channel;
    } catch (RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  /** Frees an instance that no channel uses, and with it any lock on a file. */
  public void drop(int instance) {
    if (instances.remove(instance)) {
      newChannel(new Deadline(IDLE)).close(Integer.toString(instance));
    }
  }

  private DuckDbChannel newChannel(Deadline deadline) {
    int number = numbers.incrementAndGet();
    DuckDbChannel channel = new DuckDbChannel(this, number, deadline);
    channels.put(number, channel);
    return channel;
  }

  void forget(int channel) {
    lastUsed = System.nanoTime();
    channels.remove(channel);
  }

  /** A message that cannot be sent shows as the end of the process. */
  void send(ChildMessage message) {
    try {
      message.writeTo(out);
    } catch (IOException e) {
      process.toHandle().destroyForcibly();
    }
  }

  void kill(EndCause cause) {
    killedAs = cause;
    process.toHandle().destroyForcibly();
  }

  @Nullable ProcessEnded ended() {
    return end.getNow(null);
  }

  private void readReplies() {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(process.getInputStream(), 1 << 16))) {
      while (true) {
        ChildMessage reply = ChildMessage.readFrom(in);
        if (channels.get(reply.channel()) instanceof DuckDbChannel channel) {
          channel.receive(reply);
        }
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      boolean shared = channels.size() > 1 || instances.size() > 1;
      process.destroyForcibly();
      int status = process.onExit().join().exitValue();
      EndCause cause =
          Objects.requireNonNullElse(
              killedAs, status == MemoryWatchdog.EXIT_STATUS ? EndCause.MEMORY : EndCause.CRASH);
      end.complete(new ProcessEnded(cause, shared));
      channels.values().forEach(DuckDbChannel::wake);
    }
  }

  private void endWhenIdle() {
    if (channels.isEmpty() && System.nanoTime() - lastUsed > IDLE.toNanos()) {
      kill(EndCause.KILLED);
    } else if (isAlive()) {
      CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES).execute(this::endWhenIdle);
    }
  }
}
