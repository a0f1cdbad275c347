package dev.porthole.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Harness.Output;
import dev.porthole.Server;
import dev.porthole.tools.SchemaResource;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every password holds ZZ. Every host is the test's own folder, in which nothing listens. */
@DisabledOnOs(OS.WINDOWS)
class SecretsTest {
  @RegisterExtension final Harness harness = new Harness();

  static Stream<String> spellings() {
    return """
    postgresql:///shop?host=DIR&user=me&password=ZZ@ZZ/ZZ
    postgresql:///shop?host=DIR&sslpassword=ZZ@ZZ/ZZ
    postgresql://me@HOST?password=ZZ@ZZ/ZZ&host=DIR
    postgresql://HOST?password=ZZ@ZZ/ZZ&host=DIR
    postgresql://me:ZZ?ZZ#ZZ@ZZ@HOST/shop
    postgresql://me:ZZ/ZZ@HOST/shop
    postgresql://me:ZZ@ZZ/ZZ?ZZ=ZZ@HOST/shop
    postgresql://me:ZZ%ZZ@HOST/shop
    postgresql://HOST/shop;password=ZZ
    postgresql:/me:ZZ@HOST/shop
    postgresql+psycopg://me:ZZ@HOST/shop
    jdbc:postgresql://HOST/shop?user=me&password=ZZ
    jdbc:oracle:thin:me/ZZ@HOST
    host=DIR dbname=shop user=me password=ZZ
    host = DIR password = 'ZZ ZZ'
    password=ZZ://ZZ host=DIR
    password=ZZ= host=DIR
    host=DIR password=ZZ ZZ=ZZ
    host=DIR password='ZZ\\' ZZ
    host=DIR dbname= password=ZZ
    host=DIR dbname=postgresql://me:ZZ@HOST/shop
    host=DIR oauth_client_secret=ZZ
    jdbc:postgresql://HOST/shop?password=ZZ&ZZ=ZZ
    jdbc:postgresql://HOST/shop;user=me;password=ZZ
    password=ZZ
    sslpassword=ZZ/ZZ
    Server=DIR;Uid=me;Pwd=ZZ
    Data Source=shop.db;Password=ZZ
    me:ZZ@HOST/shop
    me:ZZ/ZZ@tcp(HOST)/shop
    me/ZZ@HOST
    shop.db?_key=ZZ
    HOST:5432:shop:me:ZZ
    {"host": "DIR", "password": "ZZ"}
    """
        .lines();
  }

  private String local(String spelling) {
    String folder = harness.folder().toString();
    return spelling.replace("DIR", folder).replace("HOST", folder.replace("/", "%2F"));
  }

  private void failsWithoutIt(Object... arguments) {
    Output output = harness.run(arguments);
    assertThat(output.exit()).as("%s", List.of(arguments)).isNotZero();
    assertThat(output.out() + output.err())
        .as("%s", List.of(arguments))
        .isNotBlank()
        .doesNotContain("ZZ");
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void aDatabasesPasswordIsNeverShownLoggedOrMadeAFileName(String spelling) throws IOException {
    String text = local(spelling);
    harness.file("log", "");
    failsWithoutIt("--check", "--db", text, "--audit-log", "log");
    failsWithoutIt("--check", "--db", "shop=" + text);
    failsWithoutIt("--check", "--db", text, "--db", text);
    failsWithoutIt(
        "call", "execute", "sql=CREATE TABLE t(a)", "--allow-schema-changes", "--db", text);
    harness.variables().put("DB_PATH", text);
    failsWithoutIt("call", "list_tables", "database=other");
    for (String key : List.of("path", "url")) {
      harness.file("p.toml", "databases.shop." + key + " = '${DB_PATH}'");
      failsWithoutIt("--check", "--config", "p.toml");
    }
    assertThat(Files.readString(harness.folder().resolve("log"))).doesNotContain("ZZ");
    assertThat(harness.fingerprint().keySet().toString()).doesNotContain("ZZ");
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void aConnectionStringInTheWrongPlaceIsNotRepeated(String spelling) {
    String text = local(spelling);
    failsWithoutIt(text);
    failsWithoutIt("--db " + text);
    failsWithoutIt("--allow-writes=" + text);
    failsWithoutIt("--db", "--db=" + text);
    failsWithoutIt("call", "list_tables", text);
    for (String word : List.of("call", "config", "demo", "--config", "--allow-dir", "--timeout")) {
      failsWithoutIt(word, text);
    }
    for (String line :
        List.of(
            "max_rows = %s",
            "export_dir = %s", "%s = 1", "databases.%s = 1", "queries.q = {database = %s}")) {
      harness.file("p.toml", line.formatted('"' + text.replace("\"", "\\\"") + '"'));
      failsWithoutIt("--config", "p.toml");
    }
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void aCallCannotNameOne(String spelling) throws IOException {
    String text = local(spelling);
    Server server = harness.serve("--allow-dir", ".", "--audit-log", "log");
    assertThat(
            List.of(
                server.refusal("SELECT 1", "database", text),
                server.refusal("SELECT 1", "attach", List.of(text)),
                server.resource(
                    new SchemaResource(SchemaResource.Form.DDL, text).uri().replace("+", "%20"))))
        .allSatisfy(answer -> assertThat(answer).startsWith("Blocked:").doesNotContain("ZZ"));
    assertThat(Files.readString(harness.folder().resolve("log"))).doesNotContain("ZZ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--db host=DIR password=ZZ",
        "--db password=ZZ ZZ",
        "--db postgresql://me:ZZ ZZ ZZ@HOST/shop",
        "call list_tables --db host=DIR password= ZZ",
        "-pZZ",
        "--password=ZZ"
      })
  void thePiecesOfAnUnquotedOneAreNotRepeated(String line) {
    failsWithoutIt((Object[]) local(line).split(" ", -1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password = ZZ",
        "url = postgresql://me:ZZ@/shop",
        "url = \"postgresql://me:a\"ZZ@/shop\"",
        "url = \"postgresql://me:a\\ZZ@/shop\"",
        "url = 'postgresql://me:a' 'ZZ@/shop'"
      })
  void aTomlErrorQuotesNothing(String line) {
    harness.file("p.toml", line);
    assertThat(harness.run("--config", "p.toml").err())
        .contains("line 1, column")
        .doesNotContain("'Z", "ZZ", "\\Z");
  }

  @Test
  void anotherKindOfStringIsRefusedWithItsSourceAndTheFormToUse() {
    harness.variables().put("DB_PATH", local("Server=DIR;Database=shop"));
    Output output = harness.run("--check");
    assertThat(output.exit()).isEqualTo(2);
    assertThat(output.err()).contains("DB_PATH", "ODBC", "postgresql://");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a=b.db",
        "me@work.db",
        "a=1 b=2.db",
        "12:30@home.db",
        "password=x.db",
        "d/me@x",
        "host=a user=b"
      })
  void aRealFileOpensWhateverItsName(String name) {
    harness.database(name, Harness.numbers(2));
    harness.file("p.toml", "databases.odd.path = '" + name + "'");
    for (Server server :
        List.of(
            harness.serve("--db", name),
            harness.serve("--db", "odd=" + name),
            harness.serve("--config", "p.toml"),
            harness.serve("--allow-dir", "."))) {
      assertThat(server.rows("SELECT count(*) FROM t", "database", name)).isEqualTo("[[2]]");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"me@work.db", "secret=new.db", "service=new.db", "n=a=b.db", "a=1 b:2@c/new.db"})
  void aNewFileMayHaveAnOddNameOrFolder(String target) {
    harness.file("a=1 b:2@c/kept", "");
    Server server = harness.serve("--db", target.replace("a=1", "./a=1"), "--allow-schema-changes");
    assertThat(server.ok("execute", "sql", "CREATE TABLE t(a)")).contains("\"saved\":true");
  }
}
