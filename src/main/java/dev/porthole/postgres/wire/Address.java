package dev.porthole.postgres.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.porthole.database.Failure;
import dev.porthole.sql.Names;
import dev.porthole.sql.NearNames;
import java.io.File;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A URL in libpq's forms, with the environment filled in. No message of it quotes the URL. */
public final class Address {
  private static final Pattern URL =
      Pattern.compile(
          "(?is)postgres(?:ql)?://(?:([^:/]*)(?::([^/]*))?@)?([^/?]*)(?:/([^?]*))?(?:\\?(.*))?");
  private static final Pattern HOST = Pattern.compile("(\\[[^\\]]+]|[^:\\[\\]]*)(?::(\\d{0,5}))?");
  private static final Pattern ZONE = Pattern.compile("(?i)(?:-c\\s*|--)timezone=(\\S+)");
  private static final String ESCAPING =
      " In a user name or password, write / as %2F, @ as %40, & as %26 and % as %25.";

  /** libpq's parameters, each with its variable and the driver's name for it, where they exist. */
  private enum Parameter {
    HOST("PGHOST", ""),
    PORT("PGPORT", ""),
    DBNAME("PGDATABASE", ""),
    USER("PGUSER", "user"),
    PASSWORD("PGPASSWORD", "password"),
    OPTIONS("PGOPTIONS", "options"),
    APPLICATION_NAME("PGAPPNAME", "ApplicationName"),
    CONNECT_TIMEOUT("PGCONNECT_TIMEOUT", "connectTimeout"),
    SSL("", ""),
    SSLMODE("PGSSLMODE", "sslmode"),
    SSLROOTCERT("PGSSLROOTCERT", "sslrootcert"),
    SSLCERT("PGSSLCERT", "sslcert"),
    SSLKEY("PGSSLKEY", "sslkey"),
    SSLPASSWORD("", "sslpassword"),
    SSLNEGOTIATION("PGSSLNEGOTIATION", "sslNegotiation"),
    CHANNEL_BINDING("PGCHANNELBINDING", "channelBinding"),
    GSSENCMODE("PGGSSENCMODE", "gssEncMode"),
    REQUIRE_AUTH("PGREQUIREAUTH", "requireAuth"),
    TARGET_SESSION_ATTRS("PGTARGETSESSIONATTRS", ""),
    LOAD_BALANCE_HOSTS("PGLOADBALANCEHOSTS", ""),
    // Taken and unused: text always travels as UTF-8, and no connection idles for long.
    CLIENT_ENCODING("", ""),
    KEEPALIVES("", ""),
    KEEPALIVES_IDLE("", ""),
    KEEPALIVES_INTERVAL("", ""),
    KEEPALIVES_COUNT("", "");

    private final String variable;
    private final String property;

    Parameter(String variable, String property) {
      this.variable = variable;
      this.property = property;
    }

    String key() {
      return Names.fold(name());
    }
  }

  private final Map<Parameter, String> given = new EnumMap<>(Parameter.class);
  private final Properties properties = new Properties();
  private final List<String> servers;
  private final String timeZone;

  /** Throws if the URL is malformed. */
  public Address(String url, Map<String, String> environment) {
    read(url.strip());
    for (Parameter parameter : Parameter.values()) {
      give(parameter, given.getOrDefault(parameter, environment.get(parameter.variable)));
    }
    given.putIfAbsent(Parameter.USER, System.getProperty("user.name"));
    given.putIfAbsent(Parameter.DBNAME, given.get(Parameter.USER));
    given.putIfAbsent(Parameter.APPLICATION_NAME, "porthole");
    servers = pairHostsWithPorts();
    translate();
    findSocket().ifPresent(this::useSocket);
    Matcher zone = ZONE.matcher(given.getOrDefault(Parameter.OPTIONS, ""));
    timeZone = zone.find() ? zone.group(1) : environment.getOrDefault("PGTZ", "");
  }

  private void read(String url) {
    Matcher parts = URL.matcher(url);
    // An @ in the path is the end of a password that holds a slash.
    if (!parts.matches() || (parts.group(4) != null && parts.group(4).contains("@"))) {
      throw malformed(
          "is not of the form postgresql://user:password@host:port/database." + ESCAPING);
    }
    give(Parameter.USER, decode(parts.group(1)));
    give(Parameter.PASSWORD, decode(parts.group(2)));
    give(Parameter.DBNAME, decode(parts.group(4)));
    StringJoiner hosts = new StringJoiner(",");
    StringJoiner ports = new StringJoiner(",");
    for (String server : parts.group(3).split(",", -1)) {
      Matcher host = HOST.matcher(server);
      if (!host.matches()) {
        throw malformed(
            "has a malformed host or port. An IPv6 address goes in [brackets]." + ESCAPING);
      }
      hosts.add(decode(host.group(1).replaceAll("[\\[\\]]", "")));
      ports.add(decode(host.group(2)));
    }
    give(Parameter.HOST, hosts.toString());
    give(Parameter.PORT, ports.toString().matches(",*") ? "" : ports.toString());
    Objects.toString(parts.group(5), "")
        .replace('&', '\n')
        .lines()
        .filter(pair -> !pair.isEmpty())
        .forEach(this::readPair);
  }

  private void readPair(String pair) {
    String[] halves = pair.split("=", 2);
    List<String> keys = Stream.of(Parameter.values()).map(Parameter::key).toList();
    int known = keys.indexOf(Names.fold(halves[0]));
    if (known < 0 || halves.length < 2) {
      // What looks like a parameter may be the rest of a password, so it is not quoted.
      String near = NearNames.suggestion(halves[0], keys);
      throw malformed(
          "has a parameter that is unknown or has no value."
              + (near.isEmpty() ? " Known: " + String.join(", ", keys) + "." + ESCAPING : near));
    }
    give(Parameter.values()[known], decode(halves[1]));
  }

  private void give(Parameter parameter, @Nullable String value) {
    if (value != null && !value.isEmpty()) {
      given.put(parameter, value);
    }
  }

  private List<String> pairHostsWithPorts() {
    String[] hosts = given.getOrDefault(Parameter.HOST, "").split(",", -1);
    String[] ports = given.getOrDefault(Parameter.PORT, "").split(",", -1);
    if (ports.length != 1 && ports.length != hosts.length) {
      throw malformed("must give one port, or one for each host.");
    }
    List<String> pairs = new ArrayList<>();
    for (int i = 0; i < hosts.length; i++) {
      String port = ports[i % ports.length].isEmpty() ? "5432" : ports[i % ports.length];
      if (!port.matches("[1-9]\\d{0,4}") || Integer.parseInt(port) > 65_535) {
        throw malformed("has a port that is not a number from 1 to 65535." + ESCAPING);
      }
      if (hosts[i].startsWith("/") && hosts.length > 1) {
        throw malformed("can name a socket's folder only as its one host.");
      }
      String host = hosts[i].isEmpty() || hosts[i].startsWith("/") ? "localhost" : hosts[i];
      if (!host.matches("[\\p{L}\\w.:%-]+")) {
        throw malformed("has a host that is neither a name, an address nor a folder." + ESCAPING);
      }
      pairs.add((host.contains(":") ? "[" + host + "]" : host) + ":" + port);
    }
    return pairs;
  }

  /** With no host, libpq takes the socket in the folder that it was built for. */
  private Optional<String> findSocket() {
    String name = "/.s.PGSQL." + servers.getFirst().replaceFirst(".*:", "");
    String host = given.getOrDefault(Parameter.HOST, "");
    return host.isEmpty()
        ? Stream.of("/var/run/postgresql" + name, "/tmp" + name)
            .filter(path -> new File(path).exists())
            .findFirst()
        : Optional.of(host + name).filter(path -> path.startsWith("/"));
  }

  private void useSocket(String path) {
    properties.setProperty("socketFactory", UnixSockets.class.getName());
    properties.setProperty("socketFactoryArg", path);
    properties.setProperty("sslmode", "disable");
    properties.setProperty("gssEncMode", "disable");
  }

  private void translate() {
    if (!given.getOrDefault(Parameter.CONNECT_TIMEOUT, "0").matches("\\d{1,6}")) {
      throw malformed("needs whole seconds for connect_timeout.");
    }
    if (choice(Parameter.SSL, "false", "true").equals("true")) {
      given.putIfAbsent(Parameter.SSLMODE, "require");
    }
    if (given.remove(Parameter.SSLROOTCERT, "system")) {
      given.put(Parameter.SSLMODE, "verify-full");
      properties.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    }
    choice(Parameter.SSLMODE, "prefer", "disable", "allow", "require", "verify-ca", "verify-full");
    given.forEach(
        (parameter, value) -> {
          if (!parameter.property.isEmpty()) {
            properties.setProperty(parameter.property, value);
          }
        });
    properties.setProperty(
        "targetServerType",
        switch (choice(
            Parameter.TARGET_SESSION_ATTRS,
            "any",
            "read-write",
            "primary",
            "read-only",
            "standby",
            "prefer-standby")) {
          case "read-write", "primary" -> "primary";
          case "read-only", "standby" -> "secondary";
          case "prefer-standby" -> "preferSecondary";
          default -> "any";
        });
    properties.setProperty(
        "loadBalanceHosts",
        String.valueOf(choice(Parameter.LOAD_BALANCE_HOSTS, "disable", "random").equals("random")));
  }

  /** The value, which must be one of these; the first is the default. */
  private String choice(Parameter parameter, String... allowed) {
    String value = given.getOrDefault(parameter, allowed[0]);
    if (!List.of(allowed).contains(value)) {
      throw malformed(
          "needs one of these for " + parameter.key() + ": " + String.join(", ", allowed) + ".");
    }
    return value;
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

  private static Failure malformed(String fault) {
    return Failure.invalidArgument("the PostgreSQL URL " + fault);
  }

  /** Each as {@code host:port}, in the order in which they are tried. */
  List<String> servers() {
    return servers;
  }

  String database() {
    return requireNonNull(given.get(Parameter.DBNAME));
  }

  /** What the driver is told, the password included. */
  Properties properties() {
    return (Properties) properties.clone();
  }

  /** The zone that the URL or the environment asks for, or empty. */
  public String timeZone() {
    return timeZone;
  }

  /** Fit to be shown. */
  @Override
  public String toString() {
    return "PostgreSQL database "
        + database()
        + " at "
        + properties.getProperty("socketFactoryArg", String.join(",", servers));
  }
}
