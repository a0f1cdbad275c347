package dev.porthole.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.database.support.SqlResource;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A real PostgreSQL that the tests share, on a free loopback port until the JVM exits. */
public final class PostgresServer {
  public static final String PASSWORD = "s3cret";

  /** PostgreSQL refuses to run as root. */
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private static final String MISSING =
      "PostgreSQL's tests are skipped: no initdb on the PATH or in /usr/lib/postgresql. Install"
          + " postgresql from Debian or conda-forge.";

  private static final Optional<Path> PROGRAMS = findPrograms();
  private static PostgresServer shared;
  private static PostgresServer standby;

  private final Path home;
  private final int port;

  /** Starts the server if need be. Without PostgreSQL, skips the calling test or fails it. */
  public static synchronized PostgresServer shared() {
    if (PROGRAMS.isEmpty() && isRequired()) {
      throw new AssertionError("PORTHOLE_REQUIRE_POSTGRES is set, but no initdb was found.");
    }
    assumeTrue(PROGRAMS.isPresent(), MISSING);
    if (shared == null) {
      try {
        shared = new PostgresServer();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return shared;
  }

  /**
   * A second server, unlike the first: a standby with TLS, a time zone and a date order of its own.
   * Its home holds the files of {@code certificates.sh}. The role {@code holder} needs one of them.
   */
  public static synchronized PostgresServer standby() throws IOException {
    shared();
    assumeTrue(find("openssl").isPresent() && find("psql").isPresent(), "needs openssl and psql");
    if (standby == null) {
      PostgresServer server = new PostgresServer();
      server.sql("boss", "postgres", "CREATE ROLE holder LOGIN");
      server.stop();
      server.run("sh", "-ec", SqlResource.read(PostgresServer.class, "certificates.sh"));
      Files.writeString(
          server.home.resolve("data/postgresql.conf"),
          """
          timezone = 'Asia/Kathmandu'
          datestyle = 'SQL, DMY'
          ssl = on
          ssl_cert_file = '../server.crt'
          ssl_key_file = '../server.key'
          ssl_ca_file = '../ca.crt'
          """,
          StandardOpenOption.APPEND);
      Path rules = server.home.resolve("data/pg_hba.conf");
      Files.writeString(
          rules,
          "hostssl all holder 127.0.0.1/32 cert\nhost all holder all reject\n"
              + Files.readString(rules));
      Files.createFile(server.home.resolve("data/standby.signal"));
      server.start();
      standby = server;
    }
    return standby;
  }

  /** One of PostgreSQL's programs, or one on the PATH. */
  static Optional<Path> find(String program) {
    return Stream.concat(
            PROGRAMS.stream(),
            Stream.of((System.getenv("PATH") + ":/usr/sbin").split(File.pathSeparator, -1))
                .map(Path::of))
        .map(folder -> folder.resolve(program))
        .filter(Files::isExecutable)
        .findFirst();
  }

  static int freePort() throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    }
  }

  /** Whether a test that would be skipped must fail instead. */
  public static boolean isRequired() {
    return System.getenv("PORTHOLE_REQUIRE_POSTGRES") != null;
  }

  private static Optional<Path> findPrograms() {
    Stream<File> debian =
        Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
            .flatMap(Stream::of)
            .sorted(Comparator.reverseOrder())
            .map(version -> new File(version, "bin"));
    Optional<Path> found =
        Stream.concat(
                Stream.of(System.getenv("PATH").split(File.pathSeparator, -1)).map(File::new),
                debian)
            .filter(
                folder ->
                    new File(folder, "initdb").canExecute()
                        && new File(folder, "pg_ctl").canExecute())
            .map(File::toPath)
            .findFirst();
    if (found.isEmpty()) {
      System.err.println(MISSING);
    }
    return found;
  }

  private PostgresServer() throws IOException {
    home = Files.createTempDirectory("porthole-pg-");
    Files.writeString(home.resolve("password"), PASSWORD);
    if (ROOT) {
      Files.setOwner(
          home,
          home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    port = freePort();
    Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
    run(
        "initdb",
        "-D",
        "data",
        "-U",
        "boss",
        "--pwfile=password",
        "--auth=scram-sha-256",
        "-E",
        "UTF8",
        "--no-locale",
        "--no-sync");
    Files.writeString(
        home.resolve("data/postgresql.conf"),
        """
        listen_addresses = '127.0.0.1'
        port = %d
        unix_socket_directories = '%s'
        fsync = off
        shared_preload_libraries = 'pg_stat_statements'
        autovacuum = off
        shared_buffers = 32MB
        timezone = 'UTC'
        log_timezone = 'UTC'
        """
            .formatted(port, home),
        StandardOpenOption.APPEND);
    // SCRAM is slow by design, and each test's set-up connects several times.
    Files.writeString(
        home.resolve("data/pg_hba.conf"),
        """
        host all boss 127.0.0.1/32 password
        host all all 127.0.0.1/32 scram-sha-256
        local all all scram-sha-256
        """);
    start();
    sql("boss", "postgres", "CREATE ROLE app LOGIN PASSWORD '" + PASSWORD + "'");
  }

  public void start() {
    run("pg_ctl", "start", "-w", "-D", "data", "-l", "log");
  }

  public void stop() {
    run("pg_ctl", "stop", "-w", "-D", "data", "-m", "fast");
  }

  public int port() {
    return port;
  }

  /** Where the server's Unix socket is. */
  public Path home() {
    return home;
  }

  public String url(String role, String database) {
    return "postgresql://" + role + ":" + PASSWORD + "@127.0.0.1:" + port + "/" + database;
  }

  /** A connection with no guard. */
  public Connection connect(String role, String database) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/" + database, role, PASSWORD);
  }

  /** Runs a script, and gives its last rows as {@code a|b}, one a line. */
  public String sql(String role, String database, String script) {
    try (Connection connection = connect(role, database);
        Statement statement = connection.createStatement()) {
      StringJoiner lines = new StringJoiner("\n");
      for (boolean rows = statement.execute(script);
          rows || statement.getUpdateCount() >= 0;
          rows = statement.getMoreResults()) {
        lines = new StringJoiner("\n");
        for (ResultSet result = statement.getResultSet(); rows && result.next(); ) {
          StringJoiner line = new StringJoiner("|");
          for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            line.add(Objects.toString(result.getString(column), ""));
          }
          lines.add(line.toString());
        }
      }
      return lines.toString();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A program to run as the server's user, in its home. */
  ProcessBuilder command(String program, String... arguments) {
    List<String> command =
        new ArrayList<>(
            ROOT
                ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups")
                : List.of());
    command.add(find(program).orElseThrow().toString());
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder.environment().put("LC_ALL", "C");
    return builder;
  }

  private void run(String program, String... arguments) {
    try {
      Process process = command(program, arguments).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        throw new IllegalStateException(program + " failed: " + output);
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private void remove() {
    if (Files.exists(home.resolve("data/postmaster.pid"))) {
      run("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate");
    }
    try (Stream<Path> files = Files.walk(home)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
