package dev.porthole.mysql.guard;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.mysql.connection.MySqlConnection;
import dev.porthole.sql.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Judges an account by SHOW GRANTS. Its lines are never shown: MariaDB's hold the password's hash.
 */
public record AccountCheck(MySqlConnection connection) {
  /** These only show what the server is doing. */
  private static final Pattern MONITORING =
      Pattern.compile(
          "USAGE|PROCESS|SHOW DATABASES|REPLICATION CLIENT|(BINLOG|SLAVE|REPLICA) MONITOR");

  private static final Pattern GRANT =
      Pattern.compile(
          "(?s)GRANT (?<privileges>[A-Z_, ]+?)(?: \\(.*?)? ON (?:FUNCTION |PROCEDURE"
              + " )?(?<database>\\*|`(?:[^`]|``)*+`|''|\\w+)(?<rest>.*)");

  private static final Pattern ROLES = Pattern.compile("(?s)GRANT (`.*`) TO .*");

  /** Throws if the account, or a role that it could take, has rights over the whole server. */
  public void requireOrdinary() {
    List<String> grants = grants("");
    List<String> all = new ArrayList<>(grants);
    List<String> roles =
        grants.stream()
            .map(ROLES::matcher)
            .filter(Matcher::matches)
            .map(line -> line.group(1))
            .toList();
    if (!roles.isEmpty() && connection.isMariaDb()) {
      all.addAll(ofMariaDbRoles());
    } else if (!roles.isEmpty()) {
      all.addAll(grants(" FOR CURRENT_USER() USING " + String.join(",", roles)));
    }
    Optional<String> power = all.stream().flatMap(line -> power(line).stream()).findFirst();
    if (power.isPresent()) {
      String database = connection.url().database();
      throw Failure.blocked(
          """
          the account has %s, itself or through a role, so it can reach beyond the data. The owner can accept that with \
          --allow-privileged-role or, better, connect as a reader:
          CREATE USER porthole_reader IDENTIFIED BY 'choose a long one';
          GRANT SELECT, SHOW VIEW ON %s.* TO porthole_reader;\
          """
              .formatted(power.get(), Dialect.MYSQL.quote(database.isEmpty() ? "shop" : database)));
    }
  }

  /** MariaDB shows a role's grants only while it is the current one. */
  private List<String> ofMariaDbRoles() {
    String current = connection.select("SELECT current_role()").getFirst().getFirst().asText();
    List<String> grants = new ArrayList<>();
    for (List<Value> role :
        connection.select(
            "SELECT role_name FROM information_schema.applicable_roles WHERE grantee ="
                + " current_user()")) {
      connection.execute("SET ROLE " + Dialect.MYSQL.quote(role.getFirst().asText()));
      grants.addAll(grants(""));
    }
    connection.execute("SET ROLE " + (current.isEmpty() ? "NONE" : Dialect.MYSQL.quote(current)));
    return grants;
  }

  private static Optional<String> power(String line) {
    Matcher grant = GRANT.matcher(line);
    if (!grant.matches()) {
      return Optional.of("a grant that Porthole does not know")
          .filter(_ -> !ROLES.matcher(line).matches() && line.startsWith("GRANT"));
    }
    return Stream.of(grant.group("privileges").split(", ?", -1))
        .filter(privilege -> !MONITORING.matcher(privilege).matches())
        .filter(privilege -> privilege.equals("PROXY") || covers(grant, "mysql"))
        .findFirst()
        .map(
            privilege ->
                privilege
                    + (privilege.equals("PROXY")
                        ? " on another account"
                        : grant.group("database").equals("*")
                            ? " on *.*"
                            : " in the schema mysql"));
  }

  /** Whether the catalog shows it the triggers of a database. */
  public boolean seesTriggers(String database) {
    return grants("").stream()
        .map(GRANT::matcher)
        .filter(Matcher::matches)
        .anyMatch(
            grant ->
                grant.group("privileges").matches(".*(ALL PRIVILEGES|TRIGGER).*")
                    && grant.group("rest").startsWith(".*")
                    && covers(grant, database));
  }

  /** A grant's database is a pattern, as for LIKE. */
  private static boolean covers(Matcher grant, String database) {
    String pattern =
        Pattern.compile("(?s)\\\\?.")
            .matcher(
                grant.group("database").equals("*")
                    ? "%"
                    : Dialect.MYSQL.tokens(grant.group("database")).getFirst().name())
            .results()
            .map(MatchResult::group)
            .map(
                part ->
                    part.equals("%")
                        ? ".*"
                        : part.equals("_") ? "." : Pattern.quote(part.substring(part.length() - 1)))
            .collect(joining());
    return database.matches("(?is)" + pattern);
  }

  private List<String> grants(String whose) {
    return connection.select("SHOW GRANTS" + whose).stream()
        .map(row -> row.getFirst().asText())
        .toList();
  }
}
