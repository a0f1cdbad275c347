package dev.porthole.insight.search;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import dev.porthole.sql.Names;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SearchFilterTest {
  private static final String LETTERS = "asASßéÉe\u0301İıi%_!\\'1- \n東ø";

  /** The engine's sieve may let too much through, but must never hold back a match. */
  @Test
  void theEngineAndAPlainScanAgreeOnRandomText() throws Exception {
    Random random = new Random(5);
    List<String> stored = Stream.generate(() -> text(random, 8)).limit(400).toList();
    try (Harness harness = new Harness()) {
      String values =
          stored.stream().map(text -> "(" + Names.literal(text) + ")").collect(joining(", "));
      Server server =
          harness.serve(
              "--db", harness.database("CREATE TABLE t(v TEXT); INSERT INTO t VALUES " + values));
      for (int round = 0; round < 150; round++) {
        String text = text(random, 3);
        if (!TextFolding.fold(text).isEmpty()) {
          long expected = stored.stream().filter(new Needle(text)::isIn).count();
          assertThat(server.ok("search", "text", text))
              .as(text)
              .contains(expected == 0 ? "Values: no match." : "t.v, " + expected + " row");
        }
      }
    }
  }

  private static String text(Random random, int maxChars) {
    return random
        .ints(1 + random.nextInt(maxChars), 0, LETTERS.length())
        .mapToObj(at -> LETTERS.substring(at, at + 1))
        .collect(joining());
  }
}
