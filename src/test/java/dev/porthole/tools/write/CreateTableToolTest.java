package dev.porthole.tools.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.sql.Dialect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CreateTableToolTest {
  @Test
  void anArraysCommasStayInTheirColumn() {
    assertThat(CreateTableTool.staysInItsColumn("text[] DEFAULT ARRAY['a', 'b']", Dialect.POSTGRES))
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"text[], extra text[]", "text[, extra text", "text], extra text["})
  void bracketsHideNoFurtherColumn(String fragment) {
    for (Dialect dialect : Dialect.values()) {
      assertThat(CreateTableTool.staysInItsColumn(fragment, dialect)).isFalse();
    }
  }
}
