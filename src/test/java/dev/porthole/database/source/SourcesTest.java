package dev.porthole.database.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.Harness;
import dev.porthole.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SourcesTest {
  private static final String WHICH = "SELECT x FROM v";

  @RegisterExtension final Harness harness = new Harness();

  private Path holding(String name) {
    return harness.database(name, "CREATE TABLE v(x); INSERT INTO v VALUES ('" + name + "')");
  }

  @Test
  void eachDatabaseAnswersForItselfAndABrokenOneAffectsNoOther() {
    Path second = holding("x.db");
    Server server =
        harness.serve(
            "--db", holding("first.db"), "--db", "second=~/x.db", "--db", "gone=missing.db");
    assertThat(server.rows(WHICH)).contains("first.db");
    for (Object name : List.of("second", "SECOND", "x.db", second)) {
      assertThat(server.rows(WHICH, "db_path", name.toString())).contains("x.db");
    }
    assertThat(server.ok("inspect_schema")).contains("second, gone");
    assertThat(server.refusal(WHICH, "database", "gone")).startsWith("Unavailable:");
    assertThat(server.refusal(WHICH, "database", "secnd"))
        .startsWith("Not found:")
        .contains("Did you mean second?");
    assertThat(server.rows("SELECT count(*) FROM sqlite_schema", "database", ":memory:"))
        .isEqualTo("[[0]]");
  }

  @Test
  void aBrokenDefaultStillLeadsToTheOthers() {
    Server server = harness.serve("--db", "missing.db", "--db", holding("second.db"));
    assertThat(server.error("inspect_schema"))
        .startsWith("Unavailable:")
        .contains("missing.db", "second");
  }

  @Test
  void attachJoinsDatabasesForOneCall() {
    Server server =
        harness.serve("--db", holding("a.db"), "--db", holding("b.db"), "--db", "gone.db");
    assertThat(server.rows("SELECT * FROM v, b.v", "attach", List.of("b")))
        .isEqualTo("[[\"a.db\",\"b.db\"]]");
    assertThat(server.refusal("SELECT * FROM b.v")).startsWith("SQL error:").contains("attach");
    assertThat(server.refusal("SELECT 1", "attach", Collections.nCopies(11, "b")))
        .startsWith("Invalid argument: attach");
    assertThat(server.refusal("SELECT 1", "attach", List.of("gone"))).startsWith("Unavailable:");
    assertThat(server.refusal("SELECT 1", "attach", List.of(holding("c.db").toString())))
        .startsWith("Blocked:");
  }

  @Test
  void aPathInsideAnAllowedFolderOpensHoweverItIsWritten() {
    Path file = holding("data/sub/app.db");
    Server server = harness.serve("--allow-dir", "data");
    for (String path :
        List.of(
            file.toString(),
            "data/sub/app.db",
            "~/data/sub/app.db",
            "sub/app.db",
            "data/sub/../sub/app.db")) {
      assertThat(server.rows(WHICH, "database", path)).contains("app.db");
    }
    assertThat(server.refusal(WHICH, "database", "data/new.db")).startsWith("Unavailable:");
    assertThat(harness.folder().resolve("data/new.db")).doesNotExist();
  }

  @Test
  void noPathLeavesTheAllowedFolders() {
    holding("data/app.db");
    Path outside = holding("data-private/app.db");
    Server server = harness.serve("--allow-dir", "data");
    for (String path :
        List.of(
            outside.toString(),
            "data/../data-private/app.db",
            "data/none/../../data-private/app.db",
            "../data-private/app.db",
            "data-private/absent.db",
            "file:data/../data-private/app.db")) {
      assertThat(server.refusal(WHICH, "database", path))
          .as(path)
          .startsWith("Blocked:")
          .contains("--allow-dir");
    }
  }

  @Test
  @org.junit.jupiter.api.condition.DisabledOnOs(org.junit.jupiter.api.condition.OS.WINDOWS)
  void noLinkLeavesThemEither() throws IOException {
    Path inside = holding("data/app.db");
    Path outside = holding("private/app.db");
    Files.createSymbolicLink(inside.resolveSibling("folder"), outside.getParent());
    Files.createSymbolicLink(
        inside.resolveSibling("dangling.db"), outside.resolveSibling("new.db"));
    Server server = harness.serve("--allow-dir", "data");
    assertThat(server.rows(WHICH, "database", "data/app.db")).contains("data/app.db");
    Files.delete(inside);
    Files.createSymbolicLink(inside, outside);
    for (String path : List.of("data/app.db", "data/folder/app.db", "data/dangling.db")) {
      assertThat(server.refusal(WHICH, "database", path)).as(path).startsWith("Blocked:");
    }
    assertThat(server.ok("inspect_schema")).doesNotContain("app.db");
  }

  @Test
  void filesInAllowedFoldersAreFoundByTheirHeader() {
    holding("data/deep/History");
    holding("data/node_modules/cache.db");
    harness.file("data/notes.db", "x".repeat(1024));
    assertThat(harness.serve("--allow-dir", "data").ok("inspect_schema"))
        .contains("History")
        .doesNotContain("cache.db", "notes.db", "stopped early");
    holding("data/1/2/3/4/far.db");
    assertThat(harness.serve("--allow-dir", "data").ok("inspect_schema")).contains("stopped early");
  }
}
