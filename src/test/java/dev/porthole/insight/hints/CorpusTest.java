package dev.porthole.insight.hints;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.insight.Messy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Many spellings of each hazard, and of sound queries that look much like them. */
class CorpusTest {
  private static Harness harness;
  private static Examined messy;

  @BeforeAll
  static void open() {
    harness = new Harness();
    messy = new Examined(harness.serve("--db", harness.database(Messy.SCRIPT)));
  }

  @AfterAll
  static void close() throws Exception {
    harness.close();
  }

  static List<Arguments> misleading() {
    List<Arguments> cases = new ArrayList<>();
    String evidence = "";
    for (String line : Messy.lines("misleading.txt")) {
      if (line.startsWith("[")) {
        evidence = line.substring(1, line.length() - 1);
      } else {
        cases.add(Arguments.of(line, evidence));
      }
    }
    return cases;
  }

  static List<String> sound() {
    return Messy.lines("sound.txt");
  }

  @ParameterizedTest
  @MethodSource("misleading")
  void aMisleadingQueryGetsANoteWithStoredEvidence(String sql, String evidence) {
    assertThat(String.join(" ", messy.notes(sql)))
        .as(sql)
        .contains(evidence)
        .doesNotContain("porthole");
  }

  @ParameterizedTest
  @MethodSource("sound")
  void aSoundQueryGetsNone(String sql) {
    assertThat(messy.notes(sql)).as(sql).isEmpty();
  }
}
