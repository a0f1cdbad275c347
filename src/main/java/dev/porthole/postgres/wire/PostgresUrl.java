package dev.porthole.postgres.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Failure;
import dev.porthole.sql.Names;
import dev.porthole.sql.NearNames;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one parser of connection strings: URLs, with JDBC's and SQLAlchemy's schemes too, and
 * keyword=value pairs. It reads them as libpq does, but refuses one in which part of a password
 * could pass for a name. No message of it quotes a value.
 */
public final class PostgresUrl {
  public static final String ESCAPING =
      " In a user name or password, write / as %2F, @ as %40, ? as %3F, & as %26 and % as %25.";

  private static final Pattern SCHEME =
      Pattern.compile(
          "(?i)(?:postgres(?:ql)?|postgis)(?<driver>\\+\\w+)?://|(?<jdbc>jdbc:postgresql:(?://)?)");
  private static final Pattern QUERY = Pattern.compile("\\?[\\w&-]+=");
  private static final Pattern PARAMETERS_AS_CREDENTIALS =
      Pattern.compile("(?i)^[^:]*(?::\\d+)?" + QUERY + "|[?&;\\s]\\w*(?:password|pwd)=");
  private static final Pattern HOST = Pattern.compile("(\\[[^\\]]+]|[^:\\[\\]]*)(?::(\\d{0,5}))?");
  private static final Pattern NAME = Pattern.compile("[\\w.\\[\\]-]{1,60}");
  private static final Pattern PLAIN_WORDS =
      Pattern.compile("(?=.{5})[a-z]{2,}(?:_[a-z]+|[A-Z][a-z]{2,}|SSL)*");

  private final ConnectionParameters given = new ConnectionParameters();
  private final ParameterAliases aliases = new ParameterAliases(given);
  private final boolean jdbc;
  private final String withoutSecrets;

  /** Throws if the connection string is malformed. */
  public PostgresUrl(String url) {
    String text = url.strip();
    Matcher scheme = SCHEME.matcher(text);
    boolean isUrl = scheme.lookingAt();
    if (!isUrl && !KeywordValueString.isOne(text)) {
      throw malformed("must start with postgresql://, or be keyword=value pairs.");
    }
    jdbc = isUrl && scheme.group("jdbc") != null;
    withoutSecrets = isUrl ? readUrl(scheme, text.substring(scheme.end())) : readPairs(text);
    aliases.translate(jdbc);
  }

  /** Whether text is meant as a connection string, well formed or not. */
  public static boolean isOne(String text) {
    return SCHEME.matcher(text.strip()).lookingAt() || KeywordValueString.isOne(text.strip());
  }

  /** A variable's value as it must stand in this template of a connection string. */
  public static String escape(String template, String value) {
    if (template.matches("jdbc:[^$]*[?&]password=\\$\\{\\w+}[^$]*")) {
      return URLEncoder.encode(value, UTF_8);
    }
    return template.matches("(?s)\\s*\\w+\\s*=.*") ? KeywordValueString.escape(value) : value;
  }

  private String readPairs(String text) {
    StringJoiner shown = new StringJoiner(" ");
    boolean afterSecret = false;
    for (KeywordValueString.KeywordValue pair : KeywordValueString.pairs(text)) {
      requireKnown(pair.name(), afterSecret, KeywordValueString.QUOTING);
      boolean secret = read(pair.name(), pair.value());
      afterSecret = secret && !pair.quoted();
      if (!secret) {
        shown.add(pair.written());
      }
    }
    // What is left must not come to be read as NAME=TARGET.
    while (!KeywordValueString.isOne(shown.toString())) {
      shown.add("password=''");
    }
    return shown.toString();
  }

  private String readUrl(Matcher scheme, String written) {
    // jdbc:postgresql:shop has no host.
    String rest =
        scheme.group().endsWith("//") || written.startsWith("/") ? written : "/" + written;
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
    given.set(PostgresParameter.USER, decode(credentials[0]));
    given.set(PostgresParameter.PASSWORD, decode(second(credentials)));
    given.set(PostgresParameter.DBNAME, decode(second(hostsAndPath)));
    readHosts(hostsAndPath[0]);
    String query = readQuery(second(placeAndQuery), scheme.group("driver") != null);
    if (jdbc && !given.has(PostgresParameter.SERVICE)) {
      given.setDefault(PostgresParameter.HOST, "localhost");
    }
    String user = credentials[0].isEmpty() ? "" : credentials[0] + "@";
    return scheme.group()
        + (scheme.group().endsWith("//") ? "" : "//")
        + user
        + placeAndQuery[0]
        + query;
  }

  private String readQuery(String query, boolean sqlAlchemy) {
    StringJoiner shown = new StringJoiner("&", "?", "").setEmptyValue("");
    StringJoiner hosts = new StringJoiner(",");
    boolean afterSecret = false;
    List<String> pairs = Stream.of(query.split("&", -1)).filter(pair -> !pair.isEmpty()).toList();
    // That @ may be the end of a password that holds a question mark.
    if (pairs.stream().anyMatch(pair -> pair.contains("@") && !isKnown(pair.split("=", 2)[0]))) {
      throw notShown(ESCAPING);
    }
    for (String pair : pairs) {
      String[] halves = (jdbc && pair.equals("ssl") ? "ssl=true" : pair).split("=", 2);
      if (halves.length < 2) {
        throw malformed("has a parameter with no value." + ESCAPING);
      }
      requireKnown(halves[0], afterSecret, ESCAPING);
      String value = decode(jdbc ? halves[1].replace('+', ' ') : halves[1]);
      afterSecret = read(halves[0], value);
      if (!afterSecret) {
        shown.add(pair);
      }
      // SQLAlchemy lists several as host=a:1&host=b:2.
      if (sqlAlchemy && halves[0].equals("host") && value.matches("[\\w.-]+(?::\\d+)?")) {
        readHosts(hosts.add(value).toString());
      }
    }
    return shown.toString();
  }

  private static boolean isKnown(String name) {
    return ParameterAliases.names().contains(Names.fold(name));
  }

  /** What follows a password may be the rest of it, so there only plain words are shown. */
  private static void requireKnown(String name, boolean afterSecret, String escaping) {
    if (isKnown(name)) {
      return;
    }
    if (!(afterSecret ? PLAIN_WORDS : NAME).matcher(name).matches()) {
      throw notShown(escaping);
    }
    String near = NearNames.suggestion(name, ParameterAliases.names());
    throw malformed(
        "has the unknown parameter " + name + "." + (near.isEmpty() ? " Remove it." : near));
  }

  private static Failure notShown(String escaping) {
    return malformed(
        "has an unknown parameter, which is not named as it may be part of the password."
            + escaping);
  }

  /** Takes a parameter, and says whether its value is secret. */
  private boolean read(String name, String value) {
    if (value.indexOf('\0') >= 0) {
      throw malformed("holds a zero byte.");
    }
    aliases.read(name, value);
    return PostgresParameter.withKey(Names.fold(name))
        .orElse(PostgresParameter.OPTIONS)
        .isSecret(value);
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
    given.set(PostgresParameter.HOST, hosts.toString());
    given.set(PostgresParameter.PORT, ports.toString().matches(",*") ? "" : ports.toString());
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
    return Failure.invalidArgument("the PostgreSQL connection string " + fault);
  }

  ConnectionParameters parameters() {
    return given;
  }

  /** The database that it names, else its service, or empty. */
  public String name() {
    return given.get(
        given.has(PostgresParameter.DBNAME) ? PostgresParameter.DBNAME : PostgresParameter.SERVICE);
  }

  /** The keys of the parameters whose values are secret. */
  public List<String> secretKeys() {
    return given.secretKeys();
  }

  /** The connection string as it was written, less its secrets. */
  public String withoutSecrets() {
    return withoutSecrets;
  }
}
