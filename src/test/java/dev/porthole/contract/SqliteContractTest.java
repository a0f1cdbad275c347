package dev.porthole.contract;

import dev.porthole.Harness;
import dev.porthole.database.Engine;
import dev.porthole.insight.Messy;
import dev.porthole.sql.Dialect;
import java.nio.file.Path;

class SqliteContractTest extends Contract {
  @Override
  public Engine engine() {
    return EngineFixture.installed(Dialect.SQLITE);
  }

  @Override
  public String messy() {
    return Messy.SCRIPT;
  }

  @Override
  public String database(String script) {
    Path file = harness.folder().resolve("test.db");
    Harness.direct(file, script);
    return file.toString();
  }

  @Override
  public void direct(String script) {
    Harness.direct(harness.folder().resolve("test.db"), script);
  }
}
