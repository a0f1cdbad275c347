package dev.porthole.sqlite.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.sqlite.ffi.Posix;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/**
 * Parallel callers beside an application that keeps writing. No answer may be torn or stale, and no
 * write may fail. bench/concurrency runs it for longer.
 */
@Tag("slow")
class ConcurrencyTest {
  private static final long SEED = Long.getLong("concurrency.seed", 1);
  private static final int TRANSACTIONS = Integer.getInteger("concurrency.transactions", 40);
  private static final int ACCOUNTS = 3000;
  private static final Pattern LEDGER_ROWS = Pattern.compile("ledger \\(([\\d,]+) row");

  /** Money only moves, and the counter follows the ledger. They lie on pages far apart. */
  private static final String INVARIANT =
      "SELECT (SELECT sum(balance) FROM account), (SELECT count(*) FROM ledger) - n, n FROM"
          + " counter";

  @RegisterExtension final Harness harness = new Harness();

  private final AtomicLong committed = new AtomicLong();
  private final AtomicLong answers = new AtomicLong();
  private volatile boolean finished;

  record Scenario(
      String journalMode, boolean reopens, int callers, boolean writes, boolean otherUser) {}

  static List<Scenario> scenarios() {
    List<Scenario> scenarios = new ArrayList<>();
    for (String mode : List.of("WAL", "DELETE", "TRUNCATE", "PERSIST")) {
      for (boolean reopens : List.of(false, true)) {
        for (boolean writes : List.of(false, true)) {
          scenarios.add(new Scenario(mode, reopens, 4, writes, false));
          if (mode.equals("WAL")) {
            scenarios.add(new Scenario(mode, reopens, 1, writes, false));
            scenarios.add(new Scenario(mode, reopens, 3, writes, true));
          }
        }
      }
    }
    return scenarios;
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void answersAreWholeAndTheApplicationKeepsWriting(Scenario scenario) throws Exception {
    Path file =
        harness.database(
            "PRAGMA journal_mode = "
                + scenario.journalMode()
                + ";"
                + Harness.numbers(ACCOUNTS)
                + """
                CREATE TABLE counter AS SELECT 0 AS n;
                CREATE TABLE account(id INTEGER PRIMARY KEY, balance INT, memo TEXT);
                INSERT INTO account SELECT id, 0, hex(zeroblob(50)) FROM t;
                CREATE TABLE ledger(id INTEGER PRIMARY KEY, memo)\
                """);
    String[] asOwner = scenario.otherUser() ? giveAway(file) : new String[0];
    Server server =
        harness.serve("--db", file, "--timeout", 60, "--allow-writes=" + scenario.writes());
    try (Application application = new Application(file, asOwner);
        ExecutorService pool = Executors.newCachedThreadPool()) {
      assumeTrue(
          "ok".equals(application.run(Application.CLOSE)) || !scenario.otherUser(),
          "another user cannot read the classes");
      List<Future<?>> callers = new ArrayList<>();
      for (int i = 1; i <= scenario.callers(); i++) {
        Random random = new Random(SEED + i);
        callers.add(pool.submit(() -> keepCalling(server, scenario, random)));
      }
      try {
        keepWriting(application, scenario);
      } finally {
        finished = true;
      }
      for (Future<?> caller : callers) {
        caller.get();
      }
    }
    assertThat(server.rows(INVARIANT)).isEqualTo("[[0,0," + TRANSACTIONS + "]]");
    assertThat(server.rows("PRAGMA integrity_check")).isEqualTo("[[\"ok\"]]");
    try (Stream<Path> files = Files.list(harness.folder())) {
      for (Path side : files.toList()) {
        assertThat(Files.getOwner(side)).as("owner of %s", side).isEqualTo(Files.getOwner(file));
      }
    }
    System.out.println(
        scenario + ": " + TRANSACTIONS + " transactions, " + answers + " right answers");
  }

  /** Hands the file to another user, and gives the command that runs a program as that user. */
  private String[] giveAway(Path file) throws IOException {
    assumeTrue(Posix.PRESENT && Posix.userId() == 0 && Files.exists(Path.of("/usr/bin/setpriv")));
    Files.setAttribute(harness.folder(), "unix:uid", 65534);
    Files.setAttribute(file, "unix:uid", 65534);
    return new String[] {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"};
  }

  private void keepWriting(Application application, Scenario scenario) throws InterruptedException {
    Random random = new Random(SEED);
    for (int i = 0; i < TRANSACTIONS; i++) {
      String rewrite =
          random.nextInt(8) == 0 ? "UPDATE account SET memo = hex(randomblob(50));" : "";
      String checkpoint =
          switch (random.nextInt(10)) {
            case 0 -> "PRAGMA wal_checkpoint(PASSIVE)";
            case 1 -> "PRAGMA wal_checkpoint(TRUNCATE)";
            default -> "";
          };
      assertThat(
              application.run(
                  "PRAGMA journal_mode = "
                      + scenario.journalMode()
                      + "; BEGIN IMMEDIATE;"
                      + transfer(random)
                      + ";"
                      + rewrite
                      + "INSERT INTO ledger(memo) VALUES (zeroblob(300)); UPDATE counter SET n = n"
                      + " + 1; COMMIT;"
                      + checkpoint))
          .isEqualTo("ok");
      committed.incrementAndGet();
      if (scenario.reopens()) {
        application.run(Application.CLOSE);
      }
      // A long pause lets the files' times settle, so that counts are cached.
      Thread.sleep(random.nextInt(20) == 0 ? 80 : random.nextInt(4));
    }
  }

  private static String transfer(Random random) {
    int from = 1 + random.nextInt(ACCOUNTS / 2);
    return "UPDATE account SET balance = balance + iif(id = %d, -7, 7) WHERE id IN (%d, %d)"
        .formatted(from, from, ACCOUNTS + 1 - from);
  }

  private void keepCalling(Server server, Scenario scenario, Random random) {
    do {
      long before = committed.get();
      int choice = random.nextInt(10);
      if (choice == 0 && scenario.writes()) {
        server.ok("execute", "sql", transfer(random), "dry_run", random.nextBoolean());
      } else if (choice == 1) {
        Matcher rows = LEDGER_ROWS.matcher(server.ok("list_tables"));
        assertThat(rows.find()).isTrue();
        assertThat(Long.parseLong(rows.group(1).replace(",", ""))).isGreaterThanOrEqualTo(before);
      } else {
        JsonNode row = server.query(INVARIANT).get("rows").get(0);
        assertThat(List.of(row.get(0).asLong(), row.get(1).asLong())).containsOnly(0L);
        assertThat(row.get(2).asLong()).isGreaterThanOrEqualTo(before);
      }
      answers.incrementAndGet();
    } while (!finished);
  }
}
