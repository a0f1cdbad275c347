package dev.porthole.duckdb.child;

import dev.porthole.duckdb.ffi.DuckDbHandle;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Serves requests from stdin, and ends the moment that closes, as it does when the server dies. */
public final class ChildMain {
  /** The system property that makes the jar start as the child. */
  public static final String PROPERTY = "porthole.duckdb.child";

  private static final int BUFFER = 1 << 16;

  private final DataOutputStream out =
      new DataOutputStream(
          new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), BUFFER));
  private final Map<String, DuckDbHandle> instances = new ConcurrentHashMap<>();
  private final Map<Integer, ChildSession> sessions = new ConcurrentHashMap<>();

  private ChildMain() {}

  public static void main(String[] arguments) {
    System.setOut(System.err);
    try {
      new ChildMain().serve();
    } catch (IOException e) {
      Runtime.getRuntime().halt(0);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  private void serve() throws IOException {
    Thread.ofPlatform().daemon().start(DuckDbHandle::version);
    MemoryWatchdog.start(() -> !sessions.isEmpty());
    DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(new FileInputStream(FileDescriptor.in), BUFFER));
    while (true) {
      ChildMessage request = ChildMessage.readFrom(in);
      // An interrupt can come after its channel was closed.
      if (request.type() != ChildMessage.MessageType.INTERRUPT) {
        sessions.computeIfAbsent(
            request.channel(),
            channel -> new ChildSession(instances, this::send, () -> sessions.remove(channel)));
      }
      if (sessions.get(request.channel()) instanceof ChildSession session) {
        session.accept(request);
      }
    }
  }

  private void send(ChildMessage reply) {
    try {
      reply.writeTo(out);
    } catch (IOException e) {
      Runtime.getRuntime().halt(0);
    } catch (OutOfMemoryError e) {
      Runtime.getRuntime().halt(MemoryWatchdog.EXIT_STATUS);
    }
  }
}
