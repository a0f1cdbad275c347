package dev.porthole.mysql;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * The one real server that the tests share, on a free loopback port until the JVM exits. It is the
 * mysqld that PORTHOLE_MYSQLD names, or else Debian's MariaDB.
 */
public final class MySqlServer {
  public static final String PASSWORD = "s3cret";

  private static final Path PROGRAM =
      Path.of(System.getenv().getOrDefault("PORTHOLE_MYSQLD", "/usr/sbin/mariadbd"));
  private static MySqlServer shared;

  private final Path home = Files.createTempDirectory("porthole-mysql-");
  private final int port;
  private final Process process;

  /** Starts the server if need be. Without one, skips the calling test or fails it. */
  public static synchronized MySqlServer shared() {
    assumeTrue(
        Files.exists(PROGRAM) || System.getenv("PORTHOLE_REQUIRE_MYSQL") != null,
        "MySQL's tests are skipped: install mariadb-server-core, or set PORTHOLE_MYSQLD.");
    try {
      shared = shared == null ? new MySqlServer() : shared;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
    return shared;
  }

  public static boolean isMariaDb() {
    return PROGRAM.endsWith("mariadbd");
  }

  private MySqlServer() throws IOException, InterruptedException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = probe.getLocalPort();
    }
    for (String name : List.of("server", "client")) {
      start(
              "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=%1$s -addext subjectAltName=IP:127.0.0.1 -keyout %1$s.key -out %1$s.crt"
                  .formatted(name))
          .waitFor();
    }
    String common =
        " --no-defaults --datadir=%s/data --tmpdir=%<s --user=%s "
            .formatted(home, System.getProperty("user.name"));
    start(
            isMariaDb()
                ? "mariadb-install-db"
                    + common
                    + "--auth-root-authentication-method=normal --skip-test-db"
                : PROGRAM + common + "--initialize-insecure")
        .waitFor();
    process =
        start(
            PROGRAM
                + common
                + "--port=%s --bind-address=127.0.0.1 --socket=%s/socket --loose-mysqlx=0 --skip-log-bin --secure-file-priv=%2$s --innodb-flush-log-at-trx-commit=0 --innodb-flush-method=%s --loose-debug-no-sync --character-set-server=utf8mb4 --ssl-ca=%2$s/client.crt --ssl-cert=%2$s/server.crt --ssl-key=%2$s/server.key"
                    .formatted(port, home, "nosync"));
    Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
    while (process.isAlive() && !answers()) {
      Thread.sleep(50);
    }
    sql(
        "",
        "CREATE USER app IDENTIFIED BY '%1$s'; CREATE USER boss IDENTIFIED BY '%1$s'; GRANT ALL ON *.* TO boss"
            .formatted(PASSWORD));
  }

  private Process start(String command) throws IOException {
    return new ProcessBuilder(command.split(" +", -1))
        .directory(home.toFile())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(home.resolve("log").toFile()))
        .start();
  }

  private boolean answers() {
    try (Connection _ = connect("")) {
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  /** Where its socket and certificates are, and where it may write files. */
  public Path home() {
    return home;
  }

  public String url(String user, String database) {
    return "mysql://" + user + ":" + PASSWORD + "@127.0.0.1:" + port + "/" + database;
  }

  /** The administrator's connection, with no guard. */
  public Connection connect(String database) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:mariadb://localhost/%s?user=root&localSocket=%s/socket&sslMode=disable&allowMultiQueries=true&allowPublicKeyRetrieval=true"
            .formatted(database, home));
  }

  /** Runs a script, and gives its last rows as {@code a|b}, one a line. */
  public String sql(String database, String script) {
    try (Connection connection = connect(database);
        Statement statement = connection.createStatement()) {
      StringJoiner lines = new StringJoiner("\n");
      statement.setEscapeProcessing(false);
      for (boolean rows = statement.execute(script.strip());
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

  private void remove() {
    process.destroyForcibly().onExit().join();
    try (Stream<Path> files = Files.walk(home)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
