package dev.porthole.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TokenCursorTest {
  private static TokenCursor at(String sql, int index) {
    return new TokenCursor(Dialect.SQLITE.tokens(sql), index);
  }

  @Test
  void aGroupInParenthesesIsPassedOverAsOne() {
    TokenCursor start = at("a ( b , ( from ) ) , c from d ) e", 0);
    assertThat(start.find(at -> at.is("from")).index()).isEqualTo(10);
    assertThat(start.find(at -> at.is("e")).index()).isEqualTo(12);
    assertThat(start.items(at -> at.is("from"))).extracting(List::size).containsExactly(8, 1);
    assertThat(start.plus(9).findBackwards(at -> at.is("b")).exists()).isFalse();
    assertThat(start.plus(6).findBackwards(_ -> false).index()).isEqualTo(1);
  }

  @Test
  void anOpenParenthesisRunsToTheEnd() {
    assertThat(at("( a ( b", 0).next().index()).isEqualTo(4);
    assertThat(at("( a", 5).is("a")).isFalse();
  }
}
