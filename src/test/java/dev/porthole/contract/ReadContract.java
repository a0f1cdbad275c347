package dev.porthole.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Server;
import dev.porthole.tools.Runner;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Queries give the same answers and the same refusals on every engine. */
interface ReadContract extends EngineFixture {
  @Test
  default void valuesArriveExactly() {
    assertThat(
            serve("SELECT 1")
                .rows(
                    sql(
                        "SELECT 9007199254740993, -7, CAST(0.1 AS DOUBLE PRECISION), NULL, '',"
                            + " 'é😀', 'a''b;--'")))
        .isEqualTo("[[\"9007199254740993\",-7,0.1,null,\"\",\"é😀\",\"a'b;--\"]]");
  }

  @Test
  default void longTextIsCutOnACodePointAndGivesItsLength() {
    assertThat(serve("SELECT 1", "--max-cell-chars", 3).rows("SELECT 'a😀é😀b'"))
        .isEqualTo("[[\"a😀é… (5 chars)\"]]");
  }

  @Test
  default void anEmptyResultKeepsItsColumnsAndTheirRepeats() {
    assertThat(
            serve(shop()).query("SELECT id, name AS id FROM customers WHERE id < 0").get("columns"))
        .hasToString("[\"id\",\"id\"]");
  }

  @Test
  default void pagesJoinUpWithoutAGap() {
    Server server = serve(numbers(230));
    for (int limit : List.of(1, 2, 49, 50, 51, 115)) {
      JsonNode page = server.query("SELECT id FROM t ORDER BY id", "limit", limit, "offset", 115);
      assertThat(page.get("rows").valueStream().map(row -> row.get(0).asInt()))
          .containsExactlyElementsOf(IntStream.rangeClosed(116, 115 + limit).boxed().toList());
      assertThat(page.get("truncated").asBoolean()).isEqualTo(limit < 115);
    }
  }

  @Test
  default void anEndlessResultStreams() {

    assertThat(serve("SELECT 1").ok("execute_query", "sql", endlessRows())).contains("offset=50");
  }

  @Test
  default void valuesAreBoundByPositionOrByName() {
    Server server = serve(shop());
    String second = dialect().placeholder(2);
    assertThat(
            server.rows(
                "SELECT id FROM customers WHERE name = "
                    + second
                    + " OR id = "
                    + dialect().placeholder(1)
                    + " ORDER BY id",
                "params",
                List.of(3, "Ana")))
        .isEqualTo("[[1],[3]]");
    assertThat(
            server.rows(
                "SELECT count(*) FROM customers WHERE name = :name",
                "params",
                Map.of("name", "x' OR ''='")))
        .isEqualTo("[[0]]");
  }

  @Test
  default void aNullValueCanSwitchAFilterOff() {
    assertThat(
            serve(shop())
                .rows(
                    "SELECT count(*) FROM orders WHERE :id IS NULL OR id = :id",
                    "params",
                    Collections.singletonMap("id", null)))
        .isEqualTo("[[3]]");
  }

  @Test
  default void aMissingOrSpareValueIsNamed() {
    Server server = serve("SELECT 1");
    assertThat(server.refusal("SELECT :a, :b", "params", Map.of("a", 1)))
        .startsWith("Invalid argument:")
        .contains(":b");
    assertThat(server.refusal("SELECT 1", "params", List.of(1)))
        .startsWith("Invalid argument: params");
    assertThat(server.refusal("SELECT " + dialect().placeholder(1)))
        .startsWith("Invalid argument: params");
  }

  @Test
  default void onlyOneReadingStatementRunsEvenWithWritesOn() {
    Server server = serve(shop(), "--allow-schema-changes");
    for (String sql :
        List.of(
            "DELETE FROM orders",
            "SELECT 1; DELETE FROM orders",
            "WITH x AS (SELECT 1) UPDATE orders SET total = 0",
            "DROP TABLE orders",
            "/* SELECT */ INSERT INTO orders(id) VALUES (9)",
            "BEGIN",
            "COMMIT",
            "VACUUM",
            "SELECT 1\0")) {
      assertThat(server.refusal(sql)).as(sql).startsWith("Blocked:");
    }
    assertThat(server.rows("SELECT count(*), max(total) FROM orders; -- DELETE"))
        .isEqualTo("[[3,20.0]]");
  }

  @Test
  default void aMisspeltNameGetsItsPositionAndANearOne() {
    Server server = serve(shop());
    assertThat(server.refusal("-- é😀\nSELECT '😀', nmae FROM customers"))
        .startsWith("SQL error:")
        .contains("line 2, column 13", "Did you mean name?");
    assertThat(server.refusal("SELECT * FROM custmers"))
        .startsWith("SQL error:")
        .contains("Did you mean customers?");
    assertThat(server.refusal("SELECT TOP 5 * FROM customers"))
        .startsWith("SQL error:")
        .contains("LIMIT");
  }

  @Test
  default void aRunawayQueryTimesOut() {
    assertThat(serve("SELECT 1", "--timeout", 1).refusal(endless()))
        .startsWith("Timed out:")
        .contains("--timeout");
  }

  @Test
  default void aCancelledQueryEndsAndTheNextOneRuns() {
    Server server = serve(shop(), "--timeout", 600);
    Runner.Running running = server.start("execute_query", "sql", endless());
    assertThat(server.rows("SELECT 1")).isEqualTo("[[1]]");
    running.cancel().run();
    assertThat(running.answer().join().text()).startsWith("Cancelled:");
    assertThat(server.rows("SELECT 2")).isEqualTo("[[2]]");
  }

  @Test
  default void manyCallsAtOnceEachGetTheirOwnAnswer() {
    Server server = serve(numbers(40), "--timeout", 120);
    List<Runner.Running> calls =
        IntStream.rangeClosed(1, 40)
            .mapToObj(
                id -> server.start("execute_query", "sql", "SELECT name FROM t WHERE id = " + id))
            .toList();
    for (int id = 1; id <= calls.size(); id++) {
      assertThat(calls.get(id - 1).answer().join().text()).contains("| n" + id + " |");
    }
  }

  @Test
  default void anotherProgramsChangeIsSeenByTheNextCall() {
    Server server = serve(shop());
    assertThat(server.ok("list_tables")).doesNotContain("later");
    database("CREATE TABLE later(a INTEGER); INSERT INTO later VALUES (1)");
    assertThat(server.ok("list_tables")).contains("later (1 row)");
  }
}
