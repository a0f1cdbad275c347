package dev.porthole.contract;

import dev.porthole.database.Engine;
import dev.porthole.duckdb.DuckDbFiles;
import dev.porthole.insight.Messy;
import dev.porthole.sql.Dialect;

class DuckDbContractTest extends Contract {
  @Override
  public Engine engine() {
    return EngineFixture.installed(Dialect.DUCKDB);
  }

  @Override
  public String messy() {
    return Messy.resource("messy-duckdb.sql");
  }

  @Override
  public String onDelete() {
    return "";
  }

  @Override
  public String database(String script) {
    return DuckDbFiles.database(harness.folder().resolve("test.duckdb"), script).toString();
  }
}
