package dev.porthole.postgres;

import dev.porthole.database.Database;
import dev.porthole.database.Failure;
import java.util.Map;

/** The way to PostgreSQL databases. Nothing connects before a call. */
@SuppressWarnings("DoNotCallSuggester")
public final class Postgres {
  private Postgres() {}

  /**
   * The database at a {@code postgresql://} URL. Throws a {@link Failure} if the URL is malformed.
   */
  public static Database open(
      String url, Map<String, String> environment, boolean allowPrivilegedRole) {
    throw Failure.invalidArgument("this build has no PostgreSQL engine.");
  }
}
