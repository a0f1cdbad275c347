package dev.porthole.contract;

import dev.porthole.Harness;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The suite that every engine inherits. What an engine lacks is tested as a clear refusal. */
abstract class Contract
    implements ReadContract,
        SessionContract,
        ToolContract,
        ComparisonContract,
        WriteContract,
        ScriptContract,
        UndoContract,
        CapabilityContract,
        NotesContract {
  @RegisterExtension final Harness harness = new Harness();

  @Override
  public Harness harness() {
    return harness;
  }
}
