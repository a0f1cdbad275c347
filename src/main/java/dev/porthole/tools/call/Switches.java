package dev.porthole.tools.call;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the owner has turned on or off. */
public record Switches(
    boolean writes,
    boolean schemaChanges,
    long confirmAbove,
    boolean hints,
    @Nullable Path exportFolder) {
  /** The flag that a tool with this effect needs, if it is off. */
  public Optional<String> missing(Definition.Effect effect) {
    return switch (effect) {
      case READS -> Optional.empty();
      case ADDS, CHANGES, READS_HISTORY ->
          writes ? Optional.empty() : Optional.of("--allow-writes");
      case EXPORTS -> exportFolder != null ? Optional.empty() : Optional.of("--export-dir");
    };
  }
}
