package dev.porthole.tools;

import dev.porthole.database.source.Sources;

/** Everything that a transport or a command needs in order to answer calls. */
public record Service(Toolbox toolbox, Runner runner, Sources sources) implements AutoCloseable {
  @Override
  public void close() {
    runner.close();
    sources.close();
  }
}
