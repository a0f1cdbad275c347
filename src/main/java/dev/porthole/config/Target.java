package dev.porthole.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.source.Source;
import dev.porthole.database.source.Sources;
import dev.porthole.database.source.UserPaths;
import java.io.File;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is.
 *
 * @param location a URL, {@code :memory:}, or an absolute path
 * @param named whether the owner chose the name
 */
public record Target(String name, String location, boolean named) {
  static final Pattern NAME = Pattern.compile("[\\p{L}\\d_-]+");
  private static final Pattern URL =
      Pattern.compile("(?is)postgres(?:ql)?://(?:.*@)?[^/?]*/?([^?]*).*");

  /** Reads {@code [NAME=]TARGET}. */
  static Target parse(String text, UserPaths paths) {
    int sign = text.indexOf('=');
    boolean named =
        sign > 0
            && NAME.matcher(text.substring(0, sign)).matches()
            && !new File(paths.workingFolder().toFile(), text).isFile();
    return named
        ? of(text.substring(0, sign), text.substring(sign + 1), paths)
        : of(null, text, paths);
  }

  static Target of(@Nullable String name, String text, UserPaths paths) {
    Matcher url = URL.matcher(text);
    if (text.isBlank()) {
      throw new ConfigException(
          "a database's path is empty. Give a file, :memory: or a postgresql:// URL.");
    }
    if (!url.matches() && (text.contains("://") || text.startsWith("file:"))) {
      throw new ConfigException(
          "a database cannot be a "
              + text.substring(0, text.indexOf(':') + 1)
              + " URL. Give a plain path, :memory: or a postgresql:// URL.");
    }
    String location =
        url.matches() || text.equals(Sources.MEMORY) ? text : paths.resolve(text).toString();
    String usual = url.matches() ? databaseOf(url.group(1)) : Source.stem(location);
    return new Target(name == null ? usual : name, location, name != null);
  }

  private static String databaseOf(String path) {
    return path.isEmpty()
        ? "postgres"
        : Source.plainName(
            path.matches("(?s).*%(?!\\p{XDigit}{2}).*") ? path : URLDecoder.decode(path, UTF_8));
  }

  /** Text that may quote a URL, fit to be shown. */
  public static String withoutPasswords(String text) {
    return text.replaceAll("(?s)(://[^:/]*:).*@", "$1***@")
        .replaceAll("(?i)(password=)[^&]*", "$1***");
  }

  public boolean isPostgres() {
    return URL.matcher(location).matches();
  }

  public boolean isMemory() {
    return location.equals(Sources.MEMORY);
  }

  /** The file, if it is one. */
  public Optional<Path> file() {
    return isPostgres() || isMemory() ? Optional.empty() : Optional.of(Path.of(location));
  }

  String portable() {
    return named ? name + "=" + location : location;
  }

  @Override
  public String toString() {
    return name;
  }
}
