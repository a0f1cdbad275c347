package dev.porthole.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class PagingTest {
  private static final String WIDE = "SELECT id" + ", hex(zeroblob(200))".repeat(8) + " FROM t";

  @RegisterExtension final Harness harness = new Harness();
  private final Path file = harness.database(Harness.numbers(2000));
  private final Server server = harness.serve("--db", file);

  private static String shape(JsonNode page) {
    return page.get("rows").size() + " " + page.get("row_count") + " " + page.get("truncated");
  }

  @Test
  void aPageSaysExactlyWhetherMoreRowsExist() {
    assertThat(shape(server.query("SELECT id FROM t -- all"))).isEqualTo("50 50 true");
    assertThat(shape(server.query("SELECT id FROM t LIMIT 50"))).isEqualTo("50 50 false");
    assertThat(shape(server.query("SELECT id FROM t", "offset", 1990))).isEqualTo("10 10 false");
    assertThat(shape(server.query("SELECT id FROM t", "offset", 5000))).isEqualTo("0 0 false");
    assertThat(server.ok("execute_query", "sql", "SELECT id FROM t", "limit", 2, "offset", 3))
        .contains("| 4 |\n| 5 |\n", "more", "offset=5");
    assertThat(server.ok("execute_query", "sql", "SELECT * FROM t WHERE 0"))
        .startsWith("| id | name |");
  }

  @Test
  void aLimitAboveTheCeilingIsLoweredAndOneBelowOneRefused() {
    assertThat(shape(server.query("SELECT id FROM t", "limit", new BigDecimal("1e30"))))
        .isEqualTo("1000 1000 true");
    for (Object limit : List.of(0, -1, 1.5, "many")) {
      assertThat(server.refusal("SELECT 1", "limit", limit)).startsWith("Invalid argument: limit");
    }
  }

  @Test
  void maxRowsIsBothTheDefaultAndTheCeiling() {
    Server capped = harness.serve("--db", file, "--max-rows", 1500);
    assertThat(shape(capped.query("SELECT id FROM t"))).isEqualTo("1500 1500 true");
    assertThat(shape(capped.query("SELECT id FROM t", "limit", 1800))).isEqualTo("1500 1500 true");
  }

  @Test
  void followingTheOffsetsGivesEveryRowOnceThoughTheBudgetCutsPages() {
    List<Integer> ids = new ArrayList<>();
    JsonNode page;
    do {
      page = server.query(WIDE + " WHERE id <= 40", "offset", ids.size());
      page.get("rows").forEach(row -> ids.add(row.get(0).asInt()));
      assertThat(page.path("next_offset").asInt(40)).isEqualTo(ids.size());
    } while (page.get("truncated").asBoolean());
    assertThat(ids).isEqualTo(IntStream.rangeClosed(1, 40).boxed().toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {300, 700, 2000, 24_000})
  void everyShapeStaysWellFormedWithinTheBudget(int budget) {
    Server tight = harness.serve("--db", file, "--max-output-chars", budget);
    for (String format : List.of("markdown", "json", "csv")) {
      assertThat(tight.ok("execute_query", "sql", WIDE, "format", format))
          .hasSizeLessThanOrEqualTo(budget)
          .contains("offset")
          .doesNotContain("cut at --max");
    }
    assertThat(tight.query(WIDE).get("rows")).isNotEmpty();
    assertThat(tight.json("query", "sql", WIDE).get("results")).isNotEmpty();
    assertThat(Json.MAPPER.readTree(tight.call("query_database", "sql", WIDE).texts().getFirst()))
        .isNotEmpty();
    assertThat(tight.refusal("SELECT 1", "x".repeat(50_000), 1)).hasSizeLessThanOrEqualTo(budget);
  }

  @Test
  void columnsThatDoNotFitAreOwnedUp() {
    assertThat(
            server.ok(
                "execute_query", "sql", "SELECT 1" + ", 1234567890123 AS a_long_name".repeat(1899)))
        .contains("of 1900 columns fit");
  }
}
