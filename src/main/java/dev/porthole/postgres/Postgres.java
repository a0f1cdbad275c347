package dev.porthole.postgres;

import dev.porthole.database.Database;
import dev.porthole.postgres.wire.Address;
import java.util.Map;

/** The way to PostgreSQL databases. Nothing connects before a call. */
public final class Postgres {
  private Postgres() {}

  /**
   * The database at a {@code postgresql://} URL. Throws a {@link Failure} if the URL is malformed.
   */
  public static Database open(
      String url, Map<String, String> environment, boolean allowPrivilegedRole) {
    return new PostgresDatabase(new Address(url, environment), allowPrivilegedRole);
  }
}
