package dev.porthole.postgres.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.database.Failure;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here connects. */
class AddressTest {
  private static Address of(String url) {
    return new Address(url, Map.of());
  }

  @Test
  void escapesAreDecodedAndAPlusStaysAPlus() {
    Address address = of("postgres://a%40b:p%2F%3A%25+%C3%A9@db.example:6000/my%20shop");
    assertThat(address.properties())
        .containsEntry("user", "a@b")
        .containsEntry("password", "p/:%+é");
    assertThat(address).hasToString("PostgreSQL database my shop at db.example:6000");
  }

  @Test
  void aPasswordMayHoldAnUnescapedAtColonHashOrQuestionMark() {
    assertThat(of("postgresql://u:p@s:s#w?d@db.example/shop").properties())
        .containsEntry("password", "p@s:s#w?d");
  }

  @Test
  void severalHostsKeepTheirOwnPorts() {
    assertThat(of("postgresql://a.example:1,[::1],b.example:3/shop").servers())
        .containsExactly("a.example:1", "[::1]:5432", "b.example:3");
    assertThat(of("postgresql:///shop?host=a.example,b.example&port=7").servers())
        .containsExactly("a.example:7", "b.example:7");
  }

  @Test
  void theUrlWinsOverTheEnvironmentWhichFillsTheGaps() {
    Address address =
        new Address(
            "postgresql://url@?sslmode=require",
            Map.of(
                "PGUSER",
                "env",
                "PGPASSWORD",
                "pw",
                "PGHOST",
                "db.example",
                "PGPORT",
                "7",
                "PGSSLMODE",
                "disable"));
    assertThat(address.properties())
        .containsEntry("user", "url")
        .containsEntry("password", "pw")
        .containsEntry("sslmode", "require");
    assertThat(address).hasToString("PostgreSQL database url at db.example:7");
  }

  @Test
  void libpqsParametersBecomeTheDrivers() {
    Address address =
        of(
            "postgresql://db.example/shop?target_session_attrs=prefer-standby&sslrootcert=system&connect_timeout=3"
                + "&options=-c%20TimeZone%3DAsia/Tokyo&password=a%26b&user=me@home");
    assertThat(address.properties())
        .containsEntry("targetServerType", "preferSecondary")
        .containsEntry("sslmode", "verify-full")
        .containsEntry("connectTimeout", "3")
        .containsEntry("user", "me@home")
        .containsEntry("password", "a&b");
    assertThat(address.timeZone()).isEqualTo("Asia/Tokyo");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "u:hun/ter2@db.example/shop",
        "u:12/hunter2@db.example/shop",
        "u:12/hun?ter2@db.example/shop",
        "u:hunter2%zz@db.example/shop",
        "u:hunter2/shop",
        "db.example?password=a@hun/ter2",
        "db.example:5432?user=u&password=a@hun/ter2",
        "db.example/shop&password=hunter2",
        "db.example/shop?user=u;password=hunter2",
        "db.example/?dbname=postgresql://u:hunter2@db.example/shop",
        "u:hunter2@db.example:99999/shop",
        "db.example/shop?password=a&hunter2=b",
        "u:hunter2@db.example/shop?sslmode=yes",
        "u:hunter2@db.example/shop?socketFactory=a.B",
        "u:hunter2%00@db.example/shop",
        "u:hunter2@a.example,b.example/shop?port=1,2,3",
        "u:hunter2@db.example%2Fx%3Fa=b/shop"
      })
  void aMalformedUrlIsRefusedWithoutItsPassword(String rest) {
    assertThatThrownBy(() -> of("postgresql://" + rest))
        .isInstanceOf(Failure.class)
        .hasMessageStartingWith("the PostgreSQL URL")
        .hasMessageNotContainingAny("hun", "ter2");
  }

  @Test
  void aMisspeltParameterGetsANearName() {
    assertThatThrownBy(() -> of("postgresql://db.example/shop?ssl_mode=require"))
        .hasMessageContaining("Did you mean sslmode?");
  }
}
