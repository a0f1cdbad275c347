package dev.porthole.database.source;

import java.util.regex.Pattern;

/**
 * Recognises text that may hold a secret. Such text is withheld whole, since nothing tells where an
 * unescaped password ends.
 */
public final class Secrets {
  private static final Pattern CONNECTION_STRING =
      Pattern.compile(
          """
          (?isx)
            (?:password|passwd|pwd|passphrase) ["']? \\s*+ [=:]
          | = [^=\\s;&]*+ [\\s;&] [^=]*+ =       # libpq, ODBC, ADO: host=a user=b, Server=a;Uid=b
          | \\? \\w++ =                          # a query
          | ^ [^:]*+ : [^@]*+ @                  # user:password@host, with or without a scheme
          | ^ \\w++ / [^@]++ @ (?! .* \\.(?:db|sqlite)\\d? $)    # Oracle: user/password@host
          | ^ [^:\\[]++ : (?:\\d{4,5}|\\*) : [^:]++ : [^:]++ :   # a line of .pgpass
          | ^ \\s*+ jdbc:
          """);
  private static final Pattern SECRET_SETTING =
      Pattern.compile("(?i)(?:pass|pwd|secret|token|key)\\w*+\\s*+=");

  private Secrets() {}

  /** Whether text looks like any driver's connection string. A file's name can too. */
  public static boolean mayBeIn(String text) {
    return CONNECTION_STRING.matcher(text).find();
  }

  /** Whether a list of settings has one that is named like a secret, as in {@code -c app.key=1}. */
  public static boolean areSetIn(String settings) {
    return SECRET_SETTING.matcher(settings).find();
  }
}
