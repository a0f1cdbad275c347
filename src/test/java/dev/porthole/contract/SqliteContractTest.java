package dev.porthole.contract;

import dev.porthole.Harness;
import dev.porthole.sql.Dialect;
import java.nio.file.Path;

class SqliteContractTest extends Contract {
  @Override
  public Dialect dialect() {
    return Dialect.SQLITE;
  }

  @Override
  public String database(String script) {
    Path file = harness.folder().resolve("test.db");
    Harness.direct(file, script);
    return file.toString();
  }
}
