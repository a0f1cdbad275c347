package dev.porthole.tools.write;

import dev.porthole.tools.call.Tool;
import java.util.List;

/** The tools behind {@code --allow-writes}. */
public final class WriteTools {
  private WriteTools() {}

  public static List<Tool> all() {
    Clerk clerk = new Clerk();
    return List.of(
        new Execute(clerk), new CreateTable(clerk), new InsertRecord(clerk), new Undo(clerk));
  }
}
