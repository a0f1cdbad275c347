package dev.porthole.sqlite.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.Harness;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Statement;
import dev.porthole.sqlite.LibraryFinder;
import dev.porthole.sqlite.ffi.Connection;
import dev.porthole.sqlite.ffi.Library;
import dev.porthole.sqlite.ffi.Prepared;
import dev.porthole.sqlite.ffi.SqliteException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The owner's program, in a process of its own because POSIX locks do not keep a process from
 * itself. It runs each line of its input on one database, and answers "ok" or the error.
 */
public final class Application implements AutoCloseable {
  /** A line that closes the connection. The next line opens it again. */
  static final String CLOSE = "close";

  private final Process process;
  private final BufferedReader answers;

  /** Starts it, behind a command such as setpriv if one is given. */
  public Application(Path file, String... prefix) throws IOException {
    List<String> command = new ArrayList<>(List.of(prefix));
    command.addAll(Harness.java(Application.class));
    command.add(file.toUri().toASCIIString());
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    answers = process.inputReader(UTF_8);
  }

  public String run(String script) {
    try {
      process.getOutputStream().write((script.replace('\n', ' ') + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
      return answers.readLine();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }

  public static void main(String[] arguments) throws IOException {
    String chosen = System.getenv("PORTHOLE_SQLITE_LIBRARY");
    Library library = new LibraryFinder(chosen == null ? null : Path.of(chosen)).get();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    Connection connection = null;
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      try {
        if (!line.equals(CLOSE)) {
          if (connection == null) {
            connection = new Connection(library, arguments[0], Connection.READ_WRITE);
            execute(connection, "PRAGMA busy_timeout = 5000; PRAGMA synchronous = OFF");
          }
          execute(connection, line);
        } else if (connection != null) {
          connection.close();
          connection = null;
        }
        System.out.println("ok");
      } catch (SqliteException e) {
        System.out.println(e.reason());
      }
    }
    if (connection != null) {
      connection.close();
    }
  }

  private static void execute(Connection connection, String script) {
    for (Statement statement : Statement.split(script, Dialect.SQLITE)) {
      try (Prepared prepared = connection.prepare(statement.text())) {
        while (prepared.step()) {
          // The rows are of no interest.
        }
      }
    }
  }
}
