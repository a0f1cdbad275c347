package dev.porthole.insight.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.sql.Dialect;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which values count as equal, given the declared types of their two columns. */
class ValueHasherTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true  | numeric | N1.00 | integer | I1
          true  | numeric | N1.50 | numeric | N1.5
          true  | numeric | N0.00 | double precision | R-0.0
          false | numeric | N0.10000000000000000001 | numeric | N0.1
          true  | numeric | N0.10000000000000000001 | double precision | R0.1
          false | numeric | N9007199254740993 | double precision | R9007199254740992
          false | bigint | I9223372036854775807 | double precision | R9223372036854775808
          true  | numeric | SNaN | double precision | RNaN
          true  | real | R0.1 | double precision | R0.10000000149011612
          false | double precision | R0.1 | double precision | R0.10000000149011612
          true  | real | R1.1e15 | numeric | N1100000000000000
          true  | real | R1.2345679e8 | integer | I123456789
          true  | integer | I7 | text | S7.0
          false | integer | I7 | text | S007
          false | text | S7 | text | S7.0
          false | text | Sa | text | SA
          false | text | `Sa ` | character varying(3) | Sa
          true  | character(3) | `Sa  ` | text | Sa
          true  | boolean | Ttrue | text | St
          false | boolean | Ttrue | integer | I2
          true  | date | S2025-01-31 | text | S2025-01-31T00:00:00
          false | date | S2025-03-02 | text | S2025-02-30
          true  | timestamp with time zone | S2025-01-01 01:00:00+05:30 | text | S2024-12-31T19:30:00.000Z
          false | timestamp with time zone | S2025-01-01 01:00:00+01 | text | S2025-01-01 01:00:00
          false | timestamp without time zone | S2025-01-01 01:00:00.000001 | text | S2025-01-01 01:00:00
          false | date | S0044-03-15 BC | date | S0044-03-15
          false | text | S2025-01-01 01:00 | text | S2025-01-01T01:00
          true  | jsonb | S{"a": 1, "b": "é"} | json | S{"b":"\\u00e9","a":1.0}
          false | jsonb | S[1, 2] | json | S[2,1]
          false | jsonb | S{"a": 1, "b": 2} | json | S{"a":2,"b":1}
          false | jsonb | S["1", true] | json | S[1,1]
          false | jsonb | S[0.10000000000000000001] | json | S[0.1]
          false | jsonb | S{} | text | S{} and more
          false | jsonb | Snull | jsonb | 0
          false | text | S | text | 0
          """)
  void onlyValuesOfOneMeaningHashAlike(
      boolean equal, String type, String value, String otherType, String otherValue) {
    ValueHasher hasher =
        new ValueHasher(
            new Pair<>(column(type), column(otherType)),
            new Pair<>(Dialect.POSTGRES, Dialect.POSTGRES));
    assertThat(hasher.hash(value(value)) == hasher.hash(value(otherValue))).isEqualTo(equal);
  }

  private static Column column(String type) {
    return new Column("c", type, Dialect.POSTGRES.family(type), false, "", List.of(), "", false);
  }

  /** A letter for its kind, and then its text. */
  private static Value value(String written) {
    String text = written.substring(1);
    return switch (written.charAt(0)) {
      case 'I' -> new Value.Int(Long.parseLong(text));
      case 'R' -> new Value.Real(Double.parseDouble(text));
      case 'N' -> new Value.Decimal(text);
      case 'T' -> new Value.Bool(Boolean.parseBoolean(text));
      case 'S' -> new Value.Text(text);
      default -> Value.Null.NULL;
    };
  }
}
