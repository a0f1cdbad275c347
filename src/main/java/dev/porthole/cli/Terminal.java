package dev.porthole.cli;

import java.io.Console;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * A process's streams.
 *
 * @param interactive whether a person is at them
 */
public record Terminal(
    InputStream in, PrintStream out, PrintStream err, BooleanSupplier interactive) {
  static boolean isInteractive() {
    return Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
  }
}
