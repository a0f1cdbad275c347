package dev.porthole.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Engine;
import dev.porthole.database.EngineList;
import dev.porthole.database.source.Secrets;
import dev.porthole.database.source.Source;
import dev.porthole.database.source.Sources;
import dev.porthole.database.source.UserPaths;
import java.io.File;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a database is.
 *
 * @param location a connection string, {@code :memory:}, {@code :duckdb:}, or an absolute path
 * @param named whether the owner chose the name
 */
public record Target(String name, String location, boolean named) {
  static final Pattern NAME = Pattern.compile("[\\p{L}\\d_-]+");
  private static final Pattern SCHEME = Pattern.compile("(?i)[a-z][a-z\\d+]*:(?=//)|file:");
  private static final String FORMS =
      " Give a plain path, :memory: or a URL such as postgresql://user@host:5432/database.";

  /** Reads {@code [NAME=]TARGET}. */
  static Target parse(String typed, UserPaths paths) {
    int sign = typed.indexOf('=');

    // In host=a dbname=b, host is no name. In service=data it is, if there is such a file.
    boolean named =
        sign > 0
            && NAME.matcher(typed.substring(0, sign)).matches()
            && !isFile(typed, paths)
            && (!isKnownUrl(typed) || paths.missingPart(typed.substring(sign + 1)).isEmpty());
    String prefix = named ? typed.substring(0, sign + 1) : "";
    String text = typed.substring(prefix.length());
    if (text.isBlank()) {
      throw new ConfigException("a database's path is empty." + FORMS);
    }
    String location =
        (isKnownUrl(text) && !isFile(text, paths)) || isBuiltIn(text)
            ? text
            : path(prefix, text, paths);
    return new Target(
        named
            ? typed.substring(0, sign)
            : Source.plainName(engineOf(location).defaultName(location)),
        location,
        named);
  }

  private static boolean isFile(String text, UserPaths paths) {
    return new File(paths.workingFolder().toFile(), text).isFile();
  }

  /** What was taken for NAME= is judged with the rest, as it may be host= or password=. */
  private static String path(String prefix, String text, UserPaths paths) {
    Matcher scheme = SCHEME.matcher(text);
    if (scheme.lookingAt() && !Secrets.mayBeIn(prefix)) {
      throw new ConfigException("a database cannot be a " + scheme.group() + " URL." + FORMS);
    }
    String missing = paths.missingPart(text);
    if (text.contains("://")
        || (!missing.isEmpty()
            && (Secrets.mayBeIn(missing) || Secrets.mayBeIn(prefix + missing)))) {
      throw new ConfigException(
          "a database is given as a connection string of a kind that Porthole does not take, such"
              + " as ODBC's. It is not shown, as it may hold a password."
              + FORMS);
    }
    return paths.resolve(text).toString();
  }

  static boolean isBuiltIn(String text) {
    return text.equals(Sources.MEMORY) || text.equals(Sources.DUCKDB);
  }

  static boolean isKnownUrl(String text) {
    return serverOf(text).isPresent();
  }

  private static Optional<Engine> serverOf(String text) {
    return EngineList.installed().all().stream()
        .filter(engine -> engine.isServer() && engine.recognizes(text))
        .findFirst();
  }

  /** A variable's value as it must stand in this template of a connection string. */
  static String escape(String template, String value) {
    // A variable in the password's place is a raw password, whatever characters it holds.
    return template.matches("[^$]*://[^$]*:\\$\\{\\w+}@[^$]*")
        ? URLEncoder.encode(value, UTF_8).replace("+", "%20")
        : serverOf(template).map(engine -> engine.escape(template, value)).orElse(value);
  }

  static Engine engineOf(String location) {
    return EngineList.installed().find(location).orElseThrow();
  }

  /** Stops a connection string that is in the wrong place, before any message can repeat it. */
  public static void refuseAsValue(String label, String text, UserPaths paths) {
    if (Secrets.mayBeIn(text) && Secrets.mayBeIn(paths.missingPart(text))) {
      throw new ConfigException(
          label
              + " is given a connection string, which is not shown as it may hold a password. A"
              + " database's URL goes after --db, or in the key url.");
    }
  }

  /** The text, or {@code ***} if it may hold a password. */
  public static String withoutPasswords(String text) {
    return Secrets.mayBeIn(text) ? "***" : text;
  }

  /**
   * @deprecated Ask the {@link EngineList}.
   */
  @Deprecated
  public boolean isPostgres() {
    return isKnownUrl(location) && engineOf(location).dialect().product().equals("PostgreSQL");
  }

  public boolean isMemory() {
    return location.equals(Sources.MEMORY);
  }

  /** The file, if it is one. */
  public Optional<Path> file() {
    return location.contains("://") || isKnownUrl(location) || isBuiltIn(location)
        ? Optional.empty()
        : Optional.of(Path.of(location));
  }

  Target withoutSecrets() {
    return new Target(name, engineOf(location).withoutSecrets(location), named);
  }

  String portable() {
    return named ? name + "=" + location : location;
  }

  @Override
  public String toString() {
    return name;
  }
}
