package dev.porthole.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresLexerTest {
  private static List<String> texts(String sql) {
    return Dialect.POSTGRES.tokens(sql).stream().map(Token::text).toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'a;''b\\'",
        "E'a\\';b'",
        "e'a''\\';'",
        "E'\\\\'",
        "E'a' -- c;\n  '\\';'",
        "E'a'\r'\\';'",
        "$$a;'$$",
        "$é$ $$; $E$ $é$",
        "\"a;\"\"b\\\"",
        "a$b$",
        "$12",
        "1.5e-3",
        ":name"
      })
  void oneTokenIsReadWhole(String token) {
    assertThat(texts(token + " ;")).containsExactly(token, ";");
  }

  @Test
  void commentsNestAndEndAtEitherLineBreak() {
    assertThat(texts("a /* b /* ; */ ' */ c --d\re /*/ ; */ f"))
        .containsExactly("a", "c", "e", "f");
  }

  @Test
  void anEscapeStringStartsOnlyAtTheStartOfAToken() {
    assertThat(texts("date'\\';")).containsExactly("date", "'\\'", ";");
    assertThat(texts("1e1e'\\';'")).containsExactly("1e1", "e'\\';'");
    assertThat(texts("a[1 :e'\\';']")).contains("e'\\';'");
  }

  @Test
  void aStringGoesOnOnlyAcrossALineBreak() {
    assertThat(texts("E'a' '\\';")).containsExactly("E'a'", "'\\'", ";");
    assertThat(texts("E'a' /* */\n'\\';")).containsExactly("E'a'", "'\\'", ";");
  }

  @Test
  void castsAndSlicesAreNotPlaceholders() {
    assertThat(Dialect.POSTGRES.tokens("a::int, b[low:high], c[(1):n], :x::text, f(d := 1)"))
        .filteredOn(token -> token.kind() == Token.Kind.PARAMETER)
        .extracting(Token::text)
        .containsExactly(":x");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'; a", "E'\\", "E'a'\n'; b", "$x$; $y$", "\"; a"})
  void whatIsLeftOpenRunsToTheEnd(String open) {
    assertThat(texts(open)).containsExactly(open);
  }
}
