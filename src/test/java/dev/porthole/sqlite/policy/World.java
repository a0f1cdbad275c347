package dev.porthole.sqlite.policy;

import static java.util.stream.Collectors.joining;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One schema with every way to store an order, filled with the same open and other secret values.
 */
final class World {
  static final List<String> POLICY =
      List.of(
          """
          --hide vault --hide *.salary --mask *.email --mask badges.code=hash --mask visits.code=hash \
          --hide cards.number --mask wide.c70 --mask memo.secret\
          """
              .split(" ", -1));

  /** What may be queried, with the columns that may be seen. */
  static final Map<String, List<String>> VISIBLE =
      """
      users id name team email
      staff id name team email
      logins email name team
      cards name team
      pairs id team email
      wide id team c69 c70
      forms id team name loud
      mails email id team
      posts id team title
      contacts name team reach
      firsts id
      rosters team name
      memo name secret
      """
          .lines()
          .map(line -> List.of(line.split(" ", -1)))
          .collect(
              Collectors.toMap(
                  List::getFirst,
                  words -> words.subList(1, words.size()),
                  (one, _) -> one,
                  TreeMap::new));

  private static final int ROWS = 40;

  private World() {}

  static String script(long secrets, boolean analyzed) {
    String wide = IntStream.range(2, 72).mapToObj(i -> "c" + i).collect(joining(", "));
    StringBuilder script =
        new StringBuilder(
            """
            BEGIN;
            CREATE TABLE users(id INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE, team INT, email TEXT UNIQUE,
              salary INT, domain AS (substr(email, 1, 1)), band AS (domain || salary) STORED);
            CREATE INDEX by_salary ON users(salary); CREATE INDEX by_domain ON users(domain);
            CREATE INDEX by_team ON users(team, salary DESC); CREATE INDEX rich ON users(name) WHERE salary > 50;
            CREATE INDEX by_lower ON users(lower(email), name);
            CREATE TABLE staff(id INT, name TEXT, team INT, email TEXT, salary INT);
            CREATE TABLE logins(email TEXT PRIMARY KEY, name, team) WITHOUT ROWID; CREATE INDEX by_login ON logins(team);
            CREATE TABLE cards(number INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE, team);
            CREATE TABLE pairs(id, team, email, PRIMARY KEY (team, id)) WITHOUT ROWID; CREATE INDEX by_pair ON pairs(email, id);
            CREATE TABLE wide(id, team, %s);
            CREATE TABLE posts(id INTEGER PRIMARY KEY, team INT, title TEXT);
            CREATE TABLE forms(salary INT, id INT, team INT, name TEXT, loud AS (upper(name)));
            CREATE TABLE mails(email TEXT PRIMARY KEY, id INT, team INT);
            CREATE TABLE vault(token TEXT);
            CREATE TABLE badges(code INTEGER PRIMARY KEY, name); CREATE TABLE visits(code, team);
            CREATE VIEW contacts AS SELECT name, team, main.users.email AS reach FROM main.users;
            CREATE VIEW firsts AS SELECT id FROM (SELECT id FROM users LIMIT 5) WHERE id %% 2;
            CREATE VIEW rosters AS SELECT team, min(name COLLATE BINARY) AS name FROM users GROUP BY team;
            CREATE VIEW tokens AS SELECT * FROM vault;
            CREATE VIRTUAL TABLE memo USING fts5(name, secret);
            CREATE VIRTUAL TABLE finder USING fts5(email, content=users, content_rowid=id);
            CREATE VIRTUAL TABLE terms USING fts5vocab(finder, row);
            """
                .formatted(wide));
    Random secret = new Random(secrets);
    for (int id = 1; id <= ROWS; id++) {
      String open = "'%s', %d".formatted(List.of("Ann", "ANN", "Bo", "Cy").get(id % 4), id % 3);
      String email = "'%c%d@x'".formatted('a' + secret.nextInt(26), id);
      String maybe = id % 7 == 0 ? "NULL" : email;
      int salary = secret.nextInt(secrets % 2 == 0 ? 2 : 100);
      int code = secret.nextInt(1000) * 100 + id;
      script.append(
          """
          INSERT INTO users VALUES (%1$d, %2$s, %4$s, %5$d); INSERT INTO staff VALUES (%1$d, %2$s, %4$s, %5$d);
          INSERT INTO logins VALUES (%3$s, %2$s); INSERT INTO cards VALUES (%6$d, %2$s);
          INSERT INTO pairs VALUES (%1$d, %1$d %% 3, %4$s); INSERT INTO posts VALUES (%1$d, %1$d %% 3, 't%1$d');
          INSERT INTO wide(id, team, c64, c69, c70, c71) VALUES (%1$d, %1$d %% 3, 0, 1, %3$s, %1$d);
          INSERT INTO badges VALUES (%6$d, 'b%1$d'); INSERT INTO visits VALUES (%6$d, %1$d %% 3);
          INSERT INTO forms VALUES (%5$d, %1$d, %1$d %% 3, 'f%1$d'); INSERT INTO mails VALUES (%3$s, %1$d, %1$d %% 3);
          INSERT INTO memo VALUES ('m%1$d', %3$s); INSERT INTO vault SELECT %3$s WHERE %5$d > 50;
          """
              .formatted(id, open, email, maybe, salary, code));
    }
    return script
        + "INSERT INTO finder(finder) VALUES ('rebuild'); COMMIT;"
        + (analyzed ? "ANALYZE" : "");
  }

  /** The data as it should look, stored that way with no policy: the oracle for right answers. */
  static String asSeen() {
    return script(1, false)
        + """
        ; DROP TABLE terms; DROP TABLE finder; DROP VIEW contacts; DROP VIEW firsts; DROP VIEW tokens;
        DROP VIEW rosters; ALTER TABLE forms DROP COLUMN salary;
        ALTER TABLE mails RENAME TO m; CREATE TABLE mails AS SELECT %1$s AS email, id, team FROM m;
        ALTER TABLE users RENAME TO u; ALTER TABLE logins RENAME TO l;
        CREATE TABLE users(id INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE, team INT, email);
        INSERT INTO users SELECT id, name, team, %1$s FROM u;
        CREATE TABLE logins AS SELECT %1$s AS email, name, team FROM l;
        ALTER TABLE staff DROP COLUMN salary; UPDATE staff SET email = %1$s; UPDATE pairs SET email = %1$s;
        ALTER TABLE cards RENAME TO c; CREATE TABLE cards(name TEXT COLLATE NOCASE, team);
        INSERT INTO cards SELECT name, team FROM c;
        UPDATE wide SET c70 = '***'; UPDATE memo SET secret = '***';
        CREATE VIEW contacts AS SELECT name, team, email AS reach FROM users;
        CREATE VIEW rosters AS SELECT team, min(name COLLATE BINARY) AS name FROM users GROUP BY team;
        CREATE VIEW firsts AS SELECT id FROM users WHERE id <= 5 AND id %% 2;
        """
            .formatted("CASE WHEN email IS NOT NULL THEN '***' END");
  }

  static Server serve(Harness harness, String folder, long secrets, boolean analyzed) {
    Path file = harness.database(folder + "/app.db", script(secrets, analyzed));
    return harness.serve(Stream.concat(Stream.of("--db", file), POLICY.stream()).toArray());
  }
}
