package dev.porthole;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<List<String>> ROWS =
      List.of(
          List.of("cli"),
          List.of("mcp", "config"),
          List.of("tools", "demo"),
          List.of("insight", "render", "sqlite", "postgres"),
          List.of("database"),
          List.of("sql", "policy"));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.porthole");

  @Test
  void aPackageImportsOnlyFromLowerRows() {
    List<String> notLower = new ArrayList<>();
    for (List<String> row : ROWS) {
      notLower.addAll(row);
      for (String name : row) {
        String[] forbidden =
            notLower.stream()
                .filter(other -> !other.equals(name))
                .map(ArchitectureTest::tree)
                .toArray(String[]::new);
        noClasses()
            .that()
            .resideInAPackage(tree(name))
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(forbidden)
            .check(CLASSES);
      }
    }
  }

  @Test
  void onlyTheCommandsImportAnEngine() {
    keep(tree("sqlite"), tree("sqlite"), tree("cli"));
    keep(tree("postgres"), tree("postgres"), tree("cli"));
  }

  @Test
  void theSdkNativeMemoryAndTheDriverEachHaveOnePackage() {
    keep("io.modelcontextprotocol..", tree("mcp"));
    keep("java.lang.foreign..", tree("sqlite.ffi"));
    keep("org.postgresql..", tree("postgres.wire"));
  }

  private static void keep(String imported, String... within) {
    noClasses()
        .that()
        .resideOutsideOfPackages(within)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(imported)
        .check(CLASSES);
  }

  private static String tree(String name) {
    return "dev.porthole." + name + "..";
  }
}
