package dev.porthole.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.config.Surroundings;
import dev.porthole.duckdb.child.ChildMain;
import dev.porthole.sqlite.ffi.Library;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.List;

/** The process's entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    if (System.getProperty(ChildMain.PROPERTY) != null) {
      ChildMain.main(arguments);
    }
    // A second core does this while the options are read.
    Thread.ofPlatform().daemon().start(Library::link);
    PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    // Only the protocol may reach stdout, whatever a library prints.
    System.setOut(err);
    System.setErr(err);
    System.setProperty("java.awt.headless", "true");
    Terminal terminal =
        new Terminal(
            System.in,
            new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8),
            err,
            Terminal::isInteractive);
    System.exit(new Commands(terminal, Surroundings.current()).run(List.of(arguments)));
  }
}
