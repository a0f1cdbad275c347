package dev.porthole.tools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.tools.call.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every reading tool on damaged files, with and without a policy. */
@Tag("slow")
class DamagedFilesTest {
  /** For a longer search: {@code -Ddamaged.files=100}. */
  private static final int FILES = Integer.getInteger("damaged.files", 2);

  private static final String HONEST =
      "(?s)Unavailable: .*(damaged|cannot be read).*|SQL error: .*It exists, but cannot be read.*";

  private static final int PAGE_SIZE = 1024;
  private static final String SCRIPT =
      "PRAGMA page_size = 1024;"
          + Harness.numbers(3000)
          + """
          CREATE TABLE sale(id INTEGER PRIMARY KEY, t_id INT REFERENCES t, state TEXT, price TEXT, day TEXT, note);
          INSERT INTO sale SELECT id, id % 700, iif(id % 5, 'done', 'Done'), '$' || id || '.50',
            date('2024-01-01', id || ' days'), iif(id % 300, NULL, hex(zeroblob(1500))) FROM t;
          CREATE INDEX by_state ON sale(state, day);
          CREATE TABLE tag(name TEXT PRIMARY KEY, sale_id INT) WITHOUT ROWID;
          INSERT INTO tag SELECT name, id FROM t;
          CREATE VIEW done AS SELECT id, price FROM sale WHERE state = 'done';
          CREATE VIRTUAL TABLE f USING fts5(body); INSERT INTO f SELECT name FROM t LIMIT 50;
          ANALYZE
          """;

  private static final List<String> QUERIES =
      List.of(
          "SELECT state, sum(price) FROM sale WHERE state = 'done' AND day > '2024-06-01' GROUP BY"
              + " 1",
          "SELECT t.name, count(*) FROM t JOIN sale ON t_id = t.id JOIN tag USING (name) GROUP BY"
              + " 1",
          "SELECT day, id FROM sale WHERE t_id = 7",
          "SELECT name, 1 FROM tag WHERE sale_id = 7",
          "SELECT body, 1 FROM f WHERE f MATCH 'n7'");

  /** Which pages are damaged. A b-tree page's first byte is its type. */
  enum Pages {
    TABLE_LEAF,
    TABLE_INTERIOR,
    INDEX_LEAF,
    INDEX_INTERIOR,
    OVERFLOW,
    STATISTICS,
    SCHEMA;

    static Pages of(String page) {
      if (page.startsWith("SQLite") || page.contains("CREATE ")) {
        return SCHEMA;
      }
      return switch (page.charAt(0)) {
        case 13 -> page.contains("by_state3000") ? STATISTICS : TABLE_LEAF;
        case 5 -> TABLE_INTERIOR;
        case 10 -> INDEX_LEAF;
        case 2 -> INDEX_INTERIOR;
        default -> OVERFLOW;
      };
    }
  }

  @RegisterExtension final Harness harness = new Harness();
  private final Path file = harness.database(SCRIPT);

  @ParameterizedTest
  @EnumSource
  void damagedPagesGiveAnAnswerOrAreCalledDamaged(Pages kind) throws IOException {
    byte[] sound = Files.readAllBytes(file);
    int[] pages = offsets(sound, kind);
    List<String> wrong = new ArrayList<>();
    for (int seed = 0; seed < FILES; seed++) {
      Random random = new Random(31L * seed + kind.name().hashCode());
      byte[] bytes = sound.clone();
      for (int i = 0; i <= pages.length / 10; i++) {
        int page = pages[random.nextInt(pages.length)];
        // The file's header stays, or it would be no database at all.
        int start = page == 0 ? 100 : page;
        int length = page + PAGE_SIZE - start;
        switch ((seed + 2 * (kind.name().length() % 2)) % 4) {
          case 0 -> Arrays.fill(bytes, start, start + length, (byte) 0);
          case 1 ->
              System.arraycopy(sound, pages[random.nextInt(pages.length)], bytes, start, length);
          case 2 -> bytes[start + random.nextInt(24)] = (byte) random.nextInt();
          default ->
              random
                  .ints(6, start, start + length)
                  .forEach(at -> bytes[at] = (byte) random.nextInt());
        }
      }
      wrong.addAll(wrongAnswers(Files.write(harness.folder().resolve(seed + ".db"), bytes)));
    }
    assertThat(wrong).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE sqlite_stat1 SET stat = NULL",
        "UPDATE sqlite_stat1 SET stat = x'00ff', idx = x'00ff'",
        "UPDATE sqlite_stat1 SET stat = '0 0 0' WHERE tbl = 'tag'",
        "UPDATE sqlite_stat1 SET stat = '99999999999999999999 -1 x'",
        "UPDATE sqlite_stat1 SET stat = CAST(x'ff20ff' AS TEXT), idx = 1.5",
        "UPDATE sqlite_master SET sql = 'CREATE TABLE sqlite_stat1(a)' WHERE name = 'sqlite_stat1'",
        "UPDATE sqlite_master SET sql = NULL WHERE name = 'by_state'",
        "UPDATE sqlite_master SET sql = 'CREATE TABLE sale(' WHERE name = 'sale'",
        "UPDATE sqlite_master SET sql = 'CREATE TABLE sale id' WHERE name = 'sale'",
        "UPDATE sqlite_master SET sql = 'CREATE INDEX by_state sale' WHERE name = 'by_state'",
        "UPDATE sqlite_master SET sql = 'CREATE VIEW done SELECT' WHERE name = 'done'",
        "UPDATE sqlite_master SET sql = 'CREATE VIRTUAL TABLE f' || ' x' WHERE name = 'f'",
        "UPDATE sqlite_master SET rootpage = 2 WHERE name IN ('by_state', 'tag')",
        "UPDATE sqlite_master SET rootpage = 99999 WHERE name = 'sale'",
        "DELETE FROM sqlite_master WHERE name = 'f_data'",
        "UPDATE f_data SET block = x'ffffffffff'"
      })
  void damagedStatisticsAndDefinitionsDoToo(String damage) {
    Harness.direct(file, "PRAGMA writable_schema = ON;" + damage);
    assertThat(wrongAnswers(file)).isEmpty();
  }

  @Test
  void rowidsOutOfOrderAreCalledDamage() throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int[] leaves =
        IntStream.of(offsets(bytes, Pages.TABLE_LEAF))
            .filter(at -> page(bytes, at).contains("one$"))
            .toArray();
    int last = leaves[leaves.length - 1];
    byte[] first = Arrays.copyOfRange(bytes, leaves[0], leaves[0] + PAGE_SIZE);
    System.arraycopy(bytes, last, bytes, leaves[0], PAGE_SIZE);
    System.arraycopy(first, 0, bytes, last, PAGE_SIZE);
    Server server = harness.serve("--db", Files.write(file, bytes), "--timeout", 120);
    assertThat(server.error("explain_query", "sql", "SELECT day FROM sale WHERE t_id = 7"))
        .startsWith("Unavailable:")
        .contains("test.db is damaged");
  }

  @Test
  void aPlanAndAProfileSayWhatTheyCouldNotRead() throws IOException {
    long root =
        Harness.direct(file, "SELECT rootpage FROM sqlite_master WHERE name = 't'")
            .getFirst()
            .getFirst()
            .asLong();
    byte[] bytes = Files.readAllBytes(file);
    bytes[(int) (root - 1) * PAGE_SIZE] = 0;
    Server server = harness.serve("--db", Files.write(file, bytes), "--timeout", 120);
    assertThat(server.ok("explain_query", "sql", "SELECT * FROM t"))
        .contains("Every row of t is read", "t cannot be counted and may be damaged");
    assertThat(server.ok("profile_table", "table_name", "sale"))
        .containsPattern("Some joins could not be checked: .* is damaged");
  }

  private static String page(byte[] bytes, int offset) {
    return new String(bytes, offset, PAGE_SIZE, ISO_8859_1);
  }

  private static int[] offsets(byte[] bytes, Pages kind) {
    return IntStream.iterate(0, at -> at < bytes.length, at -> at + PAGE_SIZE)
        .filter(at -> Pages.of(page(bytes, at)) == kind)
        .toArray();
  }

  private List<String> wrongAnswers(Path damaged) {
    List<String> wrong = new ArrayList<>();
    Server plain = harness.serve("--db", damaged, "--timeout", 120);
    Server screened = harness.serve("--db", damaged, "--timeout", 120, "--mask", "*.note");
    for (Server server : List.of(plain, screened)) {
      for (List<String> call : calls()) {
        Answer answer = server.call(call.getFirst(), call.stream().skip(1).toArray());
        // A policy hides what it cannot read the definition of.
        boolean hidden =
            server.equals(screened) && answer.text().matches("(?s)(Not found|.*no such table):.*");
        if (answer.isError() && !hidden && !answer.text().matches(HONEST)) {
          wrong.add(damaged.getFileName() + " " + call + ": " + answer.text());
        }
      }
      Stream.of("schema://database", "schema://diagram")
          .map(server::resource)
          .filter(text -> text.contains("a fault in Porthole"))
          .forEach(wrong::add);
    }
    return wrong;
  }

  private static List<List<String>> calls() {
    List<List<String>> calls = new ArrayList<>();
    Stream.of("inspect_schema", "list_tables", "describe_table").map(List::of).forEach(calls::add);
    calls.add(List.of("search", "text", "n14"));
    for (String table : List.of("sale", "tag", "done", "f")) {
      calls.add(List.of("describe_table", "table_name", table));
      calls.add(List.of("profile_table", "table_name", table));
    }
    for (String sql : QUERIES) {
      calls.add(List.of("execute_query", "sql", sql));
      calls.add(List.of("explain_query", "sql", sql));
    }
    calls.add(List.of("chart_query", "sql", "SELECT 'rows', count(day) FROM sale", "kind", "bar"));
    return calls;
  }
}
