package dev.porthole.insight.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.database.Value;
import dev.porthole.insight.stored.Numeral;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecimalMarkTest {
  @RegisterExtension final Harness harness = new Harness();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          $0.125 | 0.125
          0,125 € | 0.125
          $1.250 | 1.25
          12.345% | 12.345
          $1,234.567 | 1234.567
          1.234,567 | 1234.567
          1234,567 | 1234.567
          1,234,567 | 1234567
          1.234.567 | 1234567
          12,34,567 | 1234567
          1'234.50 | 1234.5
          1 234,567 | 1234.567
          ($.50) | -0.5
          """)
  void aNumeralIsReadAsItsWriterMeantIt(String text, double number) {
    assertThat(Numeral.meant(new Value.Text(text))).hasValue(number);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"10.20.30", "1,23,45", "1,234.567,8", "1,234 567", "(5", "(-5)", "$", ","})
  void otherMarksMakeNoNumber(String text) {
    assertThat(Numeral.meant(new Value.Text(text))).isEmpty();
  }

  /** Enough other values that the profile gives a range, not a list. */
  private String profile(String usual, String odd) {
    String script =
        Harness.numbers(59)
            + "UPDATE t SET name = "
            + usual
            + "; INSERT INTO t(name) VALUES "
            + odd;
    return harness.serve("--db", harness.database(script)).ok("profile_table", "table_name", "t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          '$' || id || '.50' ; ('$0.125'), ('$1.250') ; '$0.125' to '$59.50' ; CAST misreads 61 rows
          '$' || id || '.50' ; ('$1,250') ; '$1.50' to '$1,250' ; CAST misreads 60 rows
          id || ',50' ; ('1,250'), ('1.250') ; '1,250' to '1.250' ; The decimal mark is a comma
          id || ',50' ; ('1.250') ; '1,50' to '1.250' ; CAST misreads 60 rows
          id || ',50' ; ('70.5') ; '1,50' to '70.5' ; Mixed decimal marks, such as '70.5' and
          id ; ('1,250') ; '1' to '1,250' ; The mark in '1,250' may be decimal or group thousands
          """)
  void theRestOfAColumnDecidesWhatAMarkMeans(
      String usual, String odd, String range, String hazard) {
    assertThat(profile(usual, odd)).contains(range, hazard);
  }

  @Test
  void mixedMarksGiveNoRangeIfAValueCouldBeEither() {
    assertThat(profile("id || ',50'", "('70.5'), ('1,250')"))
        .contains("Mixed decimal marks")
        .doesNotContain("' to '");
  }
}
