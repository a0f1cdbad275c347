package dev.porthole.postgres.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.database.Failure;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here connects. */
class AddressTest {
  private static Address of(String url) {
    return new Address(url, Map.of());
  }

  private static Properties properties(Address address) {
    return address.properties(address.servers().getFirst());
  }

  @Test
  void escapesAreDecodedAndAPlusStaysAPlus() {
    Address address = of("postgres://a%40b:p%2F%3A%25+%C3%A9@db.example:6000/my%20shop");
    assertThat(properties(address))
        .containsEntry("user", "a@b")
        .containsEntry("password", "p/:%+é");
    assertThat(address).hasToString("PostgreSQL database my shop at db.example:6000");
  }

  @Test
  void aPasswordMayHoldAnUnescapedAtColonHashOrQuestionMark() {
    assertThat(properties(of("postgresql://u:p@s:s#w?d@db.example/shop")))
        .containsEntry("password", "p@s:s#w?d");
  }

  @Test
  void severalHostsKeepTheirOwnPorts() {
    assertThat(of("postgresql://a.example:1,[::1],b.example:3/shop").servers())
        .map(Endpoint::toString)
        .containsExactly("a.example:1", "[::1]:5432", "b.example:3");
    assertThat(of("postgresql:///shop?host=a.example,b.example&port=7").servers())
        .map(Endpoint::toString)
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
    assertThat(properties(address))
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
    assertThat(properties(address))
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
        "u:a@b/c?hunter=ter2@db.example/shop",
        "u:hunter2@db.example/shop?sslmode=yes",
        "u:hunter2@db.example/shop?socketFactory=a.B",
        "u:hunter2%00@db.example/shop",
        "u:hunter2@a.example,b.example/shop?port=1,2,3",
        "u:hunter2@db.example%2Fx%3Fa=b/shop"
      })
  void aMalformedUrlIsRefusedWithoutItsPassword(String rest) {
    assertThatThrownBy(() -> of("postgresql://" + rest))
        .isInstanceOf(Failure.class)
        .hasMessageStartingWith("the PostgreSQL connection string")
        .hasMessageNotContainingAny("hun", "ter2");
  }

  @Test
  void aMisspeltParameterGetsANearName() {
    assertThatThrownBy(() -> of("postgresql://db.example/shop?ssl_mode=require"))
        .hasMessageContaining("Did you mean sslmode?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgresql://u@h/d?sslmode=require&channel_binding=require | channelBinding | require
          postgresql://u@h/d?options=endpoint%3Dep-a-1 | options | endpoint=ep-a-1
          postgresql://u:endpoint=ep-a-1;pw@h/d | password | endpoint=ep-a-1;pw
          postgres://postgres.ref@h:6543/d?supa=base-pooler.x&pgbouncer=true | user | postgres.ref
          postgres://u@h/d?sslmode=no-verify | sslmode | require
          postgres://u@h/d?ssl=true | sslmode | require
          postgres://u@h/d?requiressl=1 | sslmode | require
          postgres://u@h/d?sslmode=disable&requiressl=1 | sslmode | require
          postgres://u@h/d?sslmode=disable&ssl=true | sslmode | require
          postgres://u@h/d?sslmode=require&sslaccept=strict | sslmode | verify-full
          postgres://u@h/d?sslaccept=strict | sslrootcert | system
          postgres://u@h/d?sslaccept=strict&sslcert=ca.pem | sslrootcert | ca.pem
          postgres://u@h/d?sslidentity=me.p12 | sslkey | me.p12
          postgresql+asyncpg://u@h/d?ssl=verify-ca | sslmode | verify-ca
          jdbc:postgresql://h/d?ssl=true | sslmode | verify-full
          jdbc:postgresql://h/d?ssl&sslfactory=org.postgresql.ssl.NonValidatingFactory | sslmode | require
          jdbc:postgresql://h/d?sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory | sslmode | verify-full
          jdbc:postgresql://h/d?ApplicationName=my+app%2B&prepareThreshold=0 | ApplicationName | my app+
          host=h fallback_application_name=mine keepalives=1 | ApplicationName | mine
          host=h user=first user=last | user | last
          password=YWJj= host=h | password | YWJj=
          options=endpoint=ep-a-1 host=h | options | endpoint=ep-a-1
          """)
  void otherClientsWordsKeepTheirMeaning(String text, String key, String value) {
    assertThat(properties(of(text))).containsEntry(key, value);
  }

  @Test
  void otherClientsWaysToNameServersAreRead() {
    assertThat(of("jdbc:postgresql:shop"))
        .hasToString("PostgreSQL database shop at localhost:5432");
    assertThat(of("postgresql+psycopg2://u@/shop?host=a:1&host=b:2"))
        .hasToString("PostgreSQL database shop at a:1,b:2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgresql://u:ZZ@h/d?x1=ZZ | unknown parameter x1
          jdbc:postgresql://h/d?password=ZZ&serverTimezone=ZZ | unknown parameter serverTimezone
          host=h password=ZZ sslmod=ZZ | unknown parameter sslmod. Did you mean sslmode?
          host=h password='ZZ' X1=ZZ | unknown parameter X1
          hots=ZZ dbname=d | unknown parameter hots
          host=h password=ZZ ZZ=ZZ | may be part of the password
          host=h password=ZZ ZZ | single quotes
          host=h password='ZZ | single quotes
          host=h user= password=ZZ | password inside its user
          host=h oauth_client_secret=ZZ | oauth_client_secret, which Porthole does not support
          jdbc:postgresql:///d?socketFactory=ZZ | socketFactory, which Porthole does not support
          host=h replication=ZZ | replication
          host=h gssdelegation=1 | gssdelegation
          host=h min_protocol_version=3.2 | min_protocol_version
          host=h datestyle=ZZ | datestyle
          host=h hostaddr=ZZ | hostaddr
          host=h sslcertmode=require sslmode=disable | sslcertmode
          postgres://h/d?sslaccept=ZZ | sslaccept
          jdbc:postgresql://h/d?sslfactory=ZZ | sslfactory
          """)
  void whatCannotBeHonouredIsRefusedByNameAndNeverByValue(String text, String message) {
    assertThatThrownBy(() -> of(text))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("ZZ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          host=h password='a b' dbname='my shop' | host=h dbname='my shop'
          host=/run/pg sslpassword=a\\ b | host=/run/pg password=''
          jdbc:postgresql:d?user=u&password=a@b&ssl | jdbc:postgresql:///d?user=u&ssl
          postgresql+psycopg://u:a@h/d?supa=x | postgresql+psycopg://u@h/d?supa=x
          """)
  void withoutItsSecretsAStringStillNamesTheSameDatabase(String text, String shown) {
    assertThat(new PostgresUrl(text).withoutSecrets()).isEqualTo(shown);
    assertThat(of(shown)).hasToString(of(text).toString());
  }
}
