package dev.porthole.postgres.wire;

import dev.porthole.database.source.Secrets;
import dev.porthole.sql.Names;

/** The connection parameters of libpq that Porthole takes. */
public enum PostgresParameter {
  HOST("PGHOST"),
  PORT("PGPORT"),
  DBNAME("PGDATABASE"),
  USER("PGUSER"),
  PASSWORD("PGPASSWORD"),
  OPTIONS("PGOPTIONS"),
  APPLICATION_NAME("PGAPPNAME"),
  CONNECT_TIMEOUT("PGCONNECT_TIMEOUT"),
  SSL(""),
  SSLMODE("PGSSLMODE"),
  SSLROOTCERT("PGSSLROOTCERT"),
  SSLCERT("PGSSLCERT"),
  SSLKEY("PGSSLKEY"),
  SSLPASSWORD(""),
  SSLNEGOTIATION("PGSSLNEGOTIATION"),
  CHANNEL_BINDING("PGCHANNELBINDING"),
  GSSENCMODE("PGGSSENCMODE"),
  REQUIRE_AUTH("PGREQUIREAUTH"),
  TARGET_SESSION_ATTRS("PGTARGETSESSIONATTRS"),
  LOAD_BALANCE_HOSTS("PGLOADBALANCEHOSTS"),
  // Taken and unused: text always travels as UTF-8, and no connection idles for long.
  CLIENT_ENCODING(""),
  KEEPALIVES(""),
  KEEPALIVES_IDLE(""),
  KEEPALIVES_INTERVAL(""),
  KEEPALIVES_COUNT("");

  private final String variable;

  PostgresParameter(String variable) {
    this.variable = variable;
  }

  /** Its name in a URL. */
  public String key() {
    return Names.fold(name());
  }

  /** Its environment variable, or empty if none is read. */
  public String variable() {
    return variable;
  }

  /** Whether this value must not be printed. */
  public boolean isSecret(String value) {
    return this == PASSWORD
        || this == SSLPASSWORD
        || Secrets.areSetIn(value)
        || swallowsSecret(value);
  }

  /** Whether a name has run on into a secret, as in {@code /shop;password=...}. */
  boolean swallowsSecret(String value) {
    return switch (this) {
      case PASSWORD, SSLPASSWORD, OPTIONS -> false;
      case DBNAME, HOST -> Secrets.areSetIn(value) || Secrets.mayBeIn(value);
      // A user such as IAM:me@example.com looks like credentials, and is valid.
      default -> Secrets.areSetIn(value) || value.contains("://");
    };
  }
}
