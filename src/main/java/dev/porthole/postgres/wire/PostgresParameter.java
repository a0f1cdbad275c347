package dev.porthole.postgres.wire;

import dev.porthole.database.source.Secrets;
import dev.porthole.sql.Names;
import java.util.Optional;
import java.util.stream.Stream;

/** The connection parameters that have an effect. {@link ParameterAliases} has the others. */
public enum PostgresParameter {
  HOST("PGHOST"),
  HOSTADDR("PGHOSTADDR"),
  PORT("PGPORT"),
  DBNAME("PGDATABASE"),
  USER("PGUSER"),
  PASSWORD("PGPASSWORD"),
  PASSFILE("PGPASSFILE"),
  SERVICE("PGSERVICE"),
  SERVICEFILE("PGSERVICEFILE"),
  OPTIONS("PGOPTIONS"),
  APPLICATION_NAME("PGAPPNAME"),
  FALLBACK_APPLICATION_NAME(""),
  CONNECT_TIMEOUT("PGCONNECT_TIMEOUT"),
  SSLMODE("PGSSLMODE"),
  REQUIRESSL("PGREQUIRESSL"),
  SSLROOTCERT("PGSSLROOTCERT"),
  SSLCRL("PGSSLCRL"),
  SSLCRLDIR("PGSSLCRLDIR"),
  SSLCERT("PGSSLCERT"),
  SSLCERTMODE("PGSSLCERTMODE"),
  SSLKEY("PGSSLKEY"),
  SSLPASSWORD(""),
  SSLSNI("PGSSLSNI"),
  SSLNEGOTIATION("PGSSLNEGOTIATION"),
  SSL_MIN_PROTOCOL_VERSION("PGSSLMINPROTOCOLVERSION"),
  SSL_MAX_PROTOCOL_VERSION("PGSSLMAXPROTOCOLVERSION"),
  CHANNEL_BINDING("PGCHANNELBINDING"),
  REQUIRE_AUTH("PGREQUIREAUTH"),
  REQUIREPEER("PGREQUIREPEER"),
  GSSENCMODE("PGGSSENCMODE"),
  GSSLIB("PGGSSLIB"),
  KRBSRVNAME("PGKRBSRVNAME"),
  TARGET_SESSION_ATTRS("PGTARGETSESSIONATTRS"),
  LOAD_BALANCE_HOSTS("PGLOADBALANCEHOSTS"),
  // Taken only with their default values.
  REPLICATION(""),
  GSSDELEGATION("PGGSSDELEGATION"),
  MIN_PROTOCOL_VERSION("PGMINPROTOCOLVERSION"),
  // Not libpq's. Each call sets these for itself, which works through a pooler too.
  TIMEZONE("PGTZ"),
  DATESTYLE("PGDATESTYLE"),
  SEARCH_PATH(""),
  READONLY("");

  private final String variable;

  PostgresParameter(String variable) {
    this.variable = variable;
  }

  static Optional<PostgresParameter> withKey(String key) {
    return Stream.of(values()).filter(parameter -> parameter.key().equals(key)).findFirst();
  }

  /** Its name in a URL. */
  public String key() {
    return Names.fold(name());
  }

  /** Its environment variable, or empty if none is read. */
  public String variable() {
    return variable;
  }

  /** Whether this value names a file or a folder. */
  public boolean isPath(String value) {
    return switch (this) {
      case PASSFILE, SERVICEFILE, SSLCRL, SSLCRLDIR, SSLCERT, SSLKEY -> true;
      case SSLROOTCERT -> !value.equals("system");
      default -> false;
    };
  }

  /** Whether this value must not be printed. */
  public boolean isSecret(String value) {
    return this == PASSWORD
        || this == SSLPASSWORD
        || Secrets.areSetIn(value)
        || value.contains("PRIVATE KEY")
        || swallowsSecret(value);
  }

  /** Whether a name has run on into a secret, as in {@code /shop;password=...}. */
  boolean swallowsSecret(String value) {
    return switch (this) {
      case PASSWORD, SSLPASSWORD, OPTIONS -> false;
      case DBNAME, HOST, HOSTADDR, SERVICE -> Secrets.areSetIn(value) || Secrets.mayBeIn(value);
      // A user such as IAM:me@example.com looks like credentials, and is valid.
      default -> Secrets.areSetIn(value) || value.contains("://");
    };
  }
}
