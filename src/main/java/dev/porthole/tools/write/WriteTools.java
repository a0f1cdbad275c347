package dev.porthole.tools.write;

import dev.porthole.tools.call.Tool;
import java.util.List;

/** The tools behind {@code --allow-writes}. */
public final class WriteTools {
  private WriteTools() {}

  public static List<Tool> all() {
    WriteRunner writer = new WriteRunner();
    return List.of(
        new ExecuteTool(writer),
        new CreateTableTool(writer),
        new InsertRecordTool(writer),
        new UndoTool(),
        new ListChangesTool());
  }
}
