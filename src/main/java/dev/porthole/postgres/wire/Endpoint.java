package dev.porthole.postgres.wire;

import static dev.porthole.postgres.wire.PostgresUrl.ESCAPING;
import static dev.porthole.postgres.wire.PostgresUrl.malformed;

import java.io.File;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One server of a connection string.
 *
 * @param host a name, an address or a socket's folder
 * @param hostaddr the address to connect to in place of the host's own, or empty
 */
record Endpoint(String host, String hostaddr, int port) {
  /** With no host, libpq takes the socket in the one of these that it was built for. */
  private static final List<String> DEFAULT_FOLDERS = List.of("/var/run/postgresql", "/tmp");

  /** In the order in which they are given. */
  static List<Endpoint> listOf(ConnectionParameters given) {
    String[] hosts = given.get(PostgresParameter.HOST).split(",", -1);
    String[] addresses = given.get(PostgresParameter.HOSTADDR).split(",", -1);
    String[] ports = given.get(PostgresParameter.PORT).split(",", -1);
    int count = Math.max(hosts.length, addresses.length);
    if (ports.length != 1 && ports.length != count) {
      throw malformed("must give one port, or one for each host.");
    }
    if (given.has(PostgresParameter.HOST)
        && given.has(PostgresParameter.HOSTADDR)
        && hosts.length != addresses.length) {
      throw malformed("must give one hostaddr for each host.");
    }
    List<Endpoint> servers = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      servers.add(
          of(hosts[i % hosts.length], addresses[i % addresses.length], ports[i % ports.length]));
    }
    return servers;
  }

  private static Endpoint of(String host, String hostaddr, String digits) {
    if (!digits.isEmpty()
        && (!digits.matches("[1-9]\\d{0,4}") || Integer.parseInt(digits) > 65_535)) {
      throw malformed("has a port that is not a number from 1 to 65535." + ESCAPING);
    }
    int port = digits.isEmpty() ? 5432 : Integer.parseInt(digits);
    if (!host.matches("/.*|[\\p{L}\\w.-]*|[\\p{XDigit}.]*:[\\p{XDigit}.:]*:[\\w.%-]*")) {
      throw malformed("has a host that is neither a name, an address nor a folder." + ESCAPING);
    }
    if (!hostaddr.isEmpty()) {
      try {
        InetAddress.ofLiteral(hostaddr);
      } catch (IllegalArgumentException e) {
        throw malformed("needs a numeric address for hostaddr.");
      }
      return new Endpoint(host.isEmpty() || host.startsWith("/") ? hostaddr : host, hostaddr, port);
    }
    return host.isEmpty()
        ? DEFAULT_FOLDERS.stream()
            .map(folder -> new Endpoint(folder, "", port))
            .filter(socket -> new File(socket.toString()).exists())
            .findFirst()
            .orElse(new Endpoint("localhost", "", port))
        : new Endpoint(host, "", port);
  }

  boolean isSocket() {
    return host.startsWith("/");
  }

  /** This server at each address of its name but the first. Java has them from its last look-up. */
  List<Endpoint> atOtherAddresses() {
    try {
      return isSocket() || !hostaddr.isEmpty()
          ? List.of()
          : Stream.of(InetAddress.getAllByName(host))
              .skip(1)
              .map(address -> new Endpoint(host, address.getHostAddress(), port))
              .toList();
    } catch (UnknownHostException e) {
      return List.of();
    }
  }

  List<String> namesInPasswordFile() {
    return DEFAULT_FOLDERS.contains(host) ? List.of(host, "localhost") : List.of(host);
  }

  /** The {@code host:port} for the driver's URL, whose host the certificate must name. */
  String authority() {
    return withPort(isSocket() ? "localhost" : host);
  }

  private String withPort(String name) {
    return (name.contains(":") ? "[" + name + "]" : name) + ":" + port;
  }

  /** Where the connection goes: a socket's path, or {@code host:port}. */
  @Override
  public String toString() {
    return isSocket() ? host + "/.s.PGSQL." + port : withPort(hostaddr.isEmpty() ? host : hostaddr);
  }
}
