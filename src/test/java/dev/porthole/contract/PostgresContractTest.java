package dev.porthole.contract;

import dev.porthole.postgres.PostgresFixture;
import dev.porthole.sql.Dialect;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresContractTest extends Contract {
  @RegisterExtension final PostgresFixture postgres = new PostgresFixture();

  @Override
  public Dialect dialect() {
    return Dialect.POSTGRES;
  }

  @Override
  public String database(String script) {
    return postgres.database(script);
  }
}
