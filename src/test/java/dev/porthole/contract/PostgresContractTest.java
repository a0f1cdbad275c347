package dev.porthole.contract;

import dev.porthole.database.Engine;
import dev.porthole.insight.Messy;
import dev.porthole.postgres.PostgresFixture;
import dev.porthole.sql.Dialect;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresContractTest extends Contract {
  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();

  @Override
  public Engine engine() {
    return EngineFixture.installed(Dialect.POSTGRES);
  }

  @Override
  public String messy() {
    return Messy.resource("messy-postgres.sql");
  }

  @Override
  public String database(String script) {
    return postgres.database(script);
  }

  @Override
  public void direct(String script) {
    postgres.direct(script);
  }
}
