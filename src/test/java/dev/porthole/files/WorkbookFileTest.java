package dev.porthole.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.dhatim.fastexcel.VisibilityState;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkbookFileTest {
  @TempDir Path folder;

  private Loaded read(Consumer<Worksheet> fill) throws IOException {
    Path file = folder.resolve("t.xlsx");
    try (OutputStream out = Files.newOutputStream(file);
        Workbook workbook = new Workbook(out, "test", "1.0")) {
      fill.accept(workbook.newWorksheet("shown"));
      workbook.newWorksheet("secret").setVisibilityState(VisibilityState.HIDDEN);
    }
    try (WorkbookFile workbook = new WorkbookFile(file)) {
      Map<String, DataTable> tables = workbook.tables(ReadOptions.NONE);
      assertThat(tables).containsOnlyKeys("shown");
      return new Loaded(tables.get("shown"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          45688    | dd/mm/yyyy        | DATE          | 2025-01-31
          45688.75 | yyyy-mm-dd hh:mm  | TIMESTAMP     | 2025-01-31 18:00:00
          59       | d mmm yy          | DATE          | 1900-02-28
          0.5      | h:mm AM/PM        | TIME          | 12:00:00
          1.5      | [h]:mm            | VARCHAR       | 36:00:00
          123      | 00000             | VARCHAR       | 00123
          12.5     | 0.00 "days"       | DECIMAL(18,1) | 12.5
          3        | [Red]0            | BIGINT        | 3
          0.125    | 0%                | DECIMAL(18,3) | 0.125
          """)
  void aNumberIsReadByItsFormat(double number, String format, String type, String text)
      throws IOException {
    Loaded table =
        read(
            sheet -> {
              sheet.value(0, 0, "v");
              sheet.value(1, 0, number);
              sheet.style(1, 0).format(format).set();
            });
    assertThat(table.header()).isEqualTo("v " + type);
    assertThat(table.rows).containsExactly(List.of(text));
  }

  @Test
  void aTableIsFoundAwayFromTheCornerBetweenItsTitleAndItsTotal() throws IOException {
    Loaded table =
        read(
            sheet -> {
              sheet.value(0, 0, "Targets");
              List<List<Object>> rows =
                  List.of(
                      List.of("land", "goal"),
                      List.of("a", 1),
                      List.of("b", 2),
                      List.of("Total", 3));
              for (int row = 0; row < rows.size(); row++) {
                sheet.value(row + 3, 2, (String) rows.get(row).get(0));
                sheet.value(row + 3, 3, rows.get(row).get(1).toString());
              }
            });
    assertThat(table.header()).isEqualTo("land VARCHAR, goal BIGINT");
    assertThat(table.rows).hasToString("[[a, 1], [b, 2]]");
    assertThat(table.notes).contains("row 1 ('Targets')", "row 7 ('Total 3')");
  }

  @Test
  void aFormulaWithNoSavedResultIsSaidToBeNull() throws IOException {
    Loaded table =
        read(
            sheet -> {
              sheet.value(0, 0, "a");
              sheet.value(0, 1, "b");
              sheet.value(1, 0, 1);
              sheet.formula(1, 1, "A2+1");
            });
    assertThat(table.rows).hasToString("[[1, null]]");
    assertThat(table.notes).contains("1 formula with no saved result");
  }

  @Test
  void anEncryptedWorkbookIsToldFromADamagedOne() throws IOException {
    Path file =
        Files.write(
            folder.resolve("t.xlsx"),
            HexFormat.of().parseHex("d0cf11e0a1b11ae1" + "00".repeat(600)));
    assertThatThrownBy(() -> new WorkbookFile(file)).hasMessageContaining("encrypted");
    Files.writeString(file, "PK and no more");
    assertThatThrownBy(() -> new WorkbookFile(file)).hasMessageContaining("damaged");
  }
}
