package dev.porthole.postgres.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Failure;
import dev.porthole.sql.Names;
import dev.porthole.sql.NearNames;
import java.net.URLDecoder;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one parser of {@code postgresql://} URLs. It reads them as libpq does, but refuses one in
 * which part of a password could pass for a name. No message of it quotes the URL.
 */
public final class PostgresUrl {
  public static final String ESCAPING =
      " In a user name or password, write / as %2F, @ as %40, ? as %3F, & as %26 and % as %25.";

  private static final Pattern SCHEME = Pattern.compile("(?i)postgres(?:ql)?://");
  private static final Pattern QUERY = Pattern.compile("\\?[\\w&-]+=");
  private static final Pattern PARAMETERS_AS_CREDENTIALS =
      Pattern.compile("(?i)^[^:]*(?::\\d+)?" + QUERY + "|[?&;\\s]\\w*(?:password|pwd)=");
  private static final Pattern HOST = Pattern.compile("(\\[[^\\]]+]|[^:\\[\\]]*)(?::(\\d{0,5}))?");

  private final Map<PostgresParameter, String> given = new EnumMap<>(PostgresParameter.class);
  private final String withoutSecrets;

  /** Throws if the URL is malformed. The environment fills in what the URL leaves out. */
  public PostgresUrl(String url, Map<String, String> environment) {
    Matcher scheme = SCHEME.matcher(url.strip());
    if (!scheme.lookingAt()) {
      throw malformed("must start with postgresql://.");
    }
    String rest = url.strip().substring(scheme.end());
    int at = endOfCredentials(rest);
    String[] credentials = rest.substring(0, Math.max(at, 0)).split(":", 2);
    String[] placeAndQuery = rest.substring(at + 1).split("\\?", 2);
    String[] hostsAndPath = placeAndQuery[0].split("/", 2);
    // An @ in the path is the end of a password that holds a slash.
    if (placeAndQuery[0].contains("@")
        || PARAMETERS_AS_CREDENTIALS.matcher(String.join(":", credentials)).find()) {
      throw malformed(
          "is not of the form postgresql://user:password@host:port/database?name=value."
              + ESCAPING);
    }
    give(PostgresParameter.USER, decode(credentials[0]));
    give(PostgresParameter.PASSWORD, decode(second(credentials)));
    give(PostgresParameter.DBNAME, decode(second(hostsAndPath)));
    readHosts(hostsAndPath[0]);
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    for (String pair : second(placeAndQuery).split("&", -1)) {
      if (!pair.isEmpty()) {
        PostgresParameter parameter = parameterOf(pair);
        String value = decode(second(pair.split("=", 2)));
        give(parameter, value);
        if (!parameter.isSecret(value)) {
          query.add(pair);
        }
      }
    }
    for (PostgresParameter parameter : PostgresParameter.values()) {
      if (!given.containsKey(parameter)) {
        give(parameter, environment.get(parameter.variable()));
      }
    }
    String user = credentials[0].isEmpty() ? "" : credentials[0] + "@";
    withoutSecrets = scheme.group() + user + placeAndQuery[0] + query;
  }

  /** Whether text starts as such a URL, well formed or not. */
  public static boolean isOne(String text) {
    return SCHEME.matcher(text).lookingAt();
  }

  /** libpq stops at the first @. A later one before the path or the query is taken too. */
  private static int endOfCredentials(String rest) {
    String head = rest.split("/", 2)[0];
    int first = head.indexOf('@');
    Matcher query = QUERY.matcher(head);
    return first < 0
        ? -1
        : head.lastIndexOf('@', query.find(first) ? query.start() : head.length());
  }

  private void readHosts(String servers) {
    StringJoiner hosts = new StringJoiner(",");
    StringJoiner ports = new StringJoiner(",");
    for (String server : servers.split(",", -1)) {
      Matcher host = HOST.matcher(server);
      if (!host.matches()) {
        throw malformed(
            "has a malformed host or port. An IPv6 address goes in [brackets]." + ESCAPING);
      }
      hosts.add(decode(host.group(1).replaceAll("[\\[\\]]", "")));
      ports.add(decode(host.group(2)));
    }
    give(PostgresParameter.HOST, hosts.toString());
    give(PostgresParameter.PORT, ports.toString().matches(",*") ? "" : ports.toString());
  }

  private static PostgresParameter parameterOf(String pair) {
    String[] halves = pair.split("=", 2);
    List<String> keys = Stream.of(PostgresParameter.values()).map(PostgresParameter::key).toList();
    if (!keys.contains(Names.fold(halves[0])) || halves.length < 2) {
      // What looks like a parameter may be the rest of a password, so it is not quoted.
      String near = NearNames.suggestion(halves[0], keys);
      throw malformed(
          "has a parameter that is unknown or has no value."
              + (near.isEmpty() ? " Known: " + String.join(", ", keys) + "." + ESCAPING : near));
    }
    return PostgresParameter.valueOf(halves[0].toUpperCase(Locale.ROOT));
  }

  private void give(PostgresParameter parameter, @Nullable String value) {
    if (value == null || value.isEmpty()) {
      return;
    }
    // The server and the driver repeat names in their errors.
    if (parameter.swallowsSecret(value)) {
      throw malformed(
          "has what may be a password inside its "
              + parameter.key()
              + (parameter.variable().isEmpty() ? "" : " (or " + parameter.variable() + ")")
              + ". Put ? before the first parameter and & between them.");
    }
    given.put(parameter, value);
  }

  private static String second(String[] halves) {
    return halves.length < 2 ? "" : halves[1];
  }

  private static String decode(@Nullable String text) {
    try {
      // A plus is a space only in forms.
      String decoded = text == null ? "" : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
      if (decoded.indexOf('\0') >= 0) {
        throw malformed("holds %00.");
      }
      return decoded;
    } catch (IllegalArgumentException e) {
      throw malformed("has a % that starts no escape." + ESCAPING);
    }
  }

  public static Failure malformed(String fault) {
    return Failure.invalidArgument("the PostgreSQL URL " + fault);
  }

  /** A copy of every parameter that has a value, the password included. */
  public Map<PostgresParameter, String> parameters() {
    return new EnumMap<>(given);
  }

  /** The keys of the parameters whose values are secret. */
  public List<String> secretKeys() {
    return given.entrySet().stream()
        .filter(entry -> entry.getKey().isSecret(entry.getValue()))
        .map(entry -> entry.getKey().key())
        .toList();
  }

  /** The URL as it was written, less its secrets. */
  public String withoutSecrets() {
    return withoutSecrets;
  }
}
