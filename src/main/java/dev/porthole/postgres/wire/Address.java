package dev.porthole.postgres.wire;

import static dev.porthole.postgres.wire.PostgresUrl.ESCAPING;
import static dev.porthole.postgres.wire.PostgresUrl.malformed;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A URL and the environment, in the driver's terms. No message of it quotes the URL. */
public final class Address {
  private static final Pattern ZONE = Pattern.compile("(?i)(?:-c\\s*|--)timezone=(\\S+)");

  private final Map<PostgresParameter, String> given;
  private final Properties properties = new Properties();
  private final List<String> servers;
  private final String timeZone;

  /** Throws if the URL is malformed. */
  public Address(String url, Map<String, String> environment) {
    given = new PostgresUrl(url, environment).parameters();
    given.putIfAbsent(PostgresParameter.USER, System.getProperty("user.name"));
    given.putIfAbsent(PostgresParameter.DBNAME, given.get(PostgresParameter.USER));
    given.putIfAbsent(PostgresParameter.APPLICATION_NAME, "porthole");
    servers = pairHostsWithPorts();
    translate();
    findSocket().ifPresent(this::useSocket);
    Matcher zone = ZONE.matcher(given.getOrDefault(PostgresParameter.OPTIONS, ""));
    timeZone = zone.find() ? zone.group(1) : environment.getOrDefault("PGTZ", "");
  }

  private List<String> pairHostsWithPorts() {
    String[] hosts = given.getOrDefault(PostgresParameter.HOST, "").split(",", -1);
    String[] ports = given.getOrDefault(PostgresParameter.PORT, "").split(",", -1);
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
    String host = given.getOrDefault(PostgresParameter.HOST, "");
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
    if (!given.getOrDefault(PostgresParameter.CONNECT_TIMEOUT, "0").matches("\\d{1,6}")) {
      throw malformed("needs whole seconds for connect_timeout.");
    }
    if (choice(PostgresParameter.SSL, "false", "true").equals("true")) {
      given.putIfAbsent(PostgresParameter.SSLMODE, "require");
    }
    if (given.remove(PostgresParameter.SSLROOTCERT, "system")) {
      given.put(PostgresParameter.SSLMODE, "verify-full");
      properties.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    }
    choice(
        PostgresParameter.SSLMODE,
        "prefer",
        "disable",
        "allow",
        "require",
        "verify-ca",
        "verify-full");
    given.forEach(
        (parameter, value) -> {
          if (!driverName(parameter).isEmpty()) {
            properties.setProperty(driverName(parameter), value);
          }
        });
    properties.setProperty(
        "targetServerType",
        switch (choice(
            PostgresParameter.TARGET_SESSION_ATTRS,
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
        String.valueOf(
            choice(PostgresParameter.LOAD_BALANCE_HOSTS, "disable", "random").equals("random")));
  }

  /** Empty for a parameter that is not passed on as it is. */
  private static String driverName(PostgresParameter parameter) {
    return switch (parameter) {
      case USER, PASSWORD, OPTIONS, SSLMODE, SSLROOTCERT, SSLCERT, SSLKEY, SSLPASSWORD ->
          parameter.key();
      case APPLICATION_NAME -> "ApplicationName";
      case CONNECT_TIMEOUT -> "connectTimeout";
      case SSLNEGOTIATION -> "sslNegotiation";
      case CHANNEL_BINDING -> "channelBinding";
      case GSSENCMODE -> "gssEncMode";
      case REQUIRE_AUTH -> "requireAuth";
      default -> "";
    };
  }

  /** The value, which must be one of these; the first is the default. */
  private String choice(PostgresParameter parameter, String... allowed) {
    String value = given.getOrDefault(parameter, allowed[0]);
    if (!List.of(allowed).contains(value)) {
      throw malformed(
          "needs one of these for " + parameter.key() + ": " + String.join(", ", allowed) + ".");
    }
    return value;
  }

  /** Each as {@code host:port}, in the order in which they are tried. */
  List<String> servers() {
    return servers;
  }

  String database() {
    return requireNonNull(given.get(PostgresParameter.DBNAME));
  }

  /** What the driver is told, the password included. */
  Properties properties() {
    return (Properties) properties.clone();
  }

  /** The zone that the URL or the environment asks for, or empty. */
  public String timeZone() {
    return timeZone;
  }

  /** The role that logs in. */
  public String user() {
    return requireNonNull(given.get(PostgresParameter.USER));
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
