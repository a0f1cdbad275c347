package dev.porthole.duckdb.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.text.Wording;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement with numbered placeholders, and its values as text. It replaces token for token. */
final class BoundStatement {
  private final Statement statement;
  private final Query query;
  private final StringBuilder sql = new StringBuilder();
  private final List<@Nullable String> values = new ArrayList<>();
  private final Map<String, String> placeholders = new HashMap<>();

  /** Where each token starts in the SQL that is sent. */
  private final int[] starts;

  /** Fails unless every placeholder has a value and every positional value a placeholder. */
  BoundStatement(Statement statement, Query query) {
    this.statement = statement;
    this.query = query;
    List<Token> tokens = statement.tokens();
    starts = new int[tokens.size()];
    int position = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      sql.append(
          statement.source(), i == 0 ? token.start() : tokens.get(i - 1).end(), token.start());
      starts[i] = sql.length();
      if (token.kind() == Token.Kind.PARAMETER && !isSliceOrKey(i)) {
        String key =
            token.text().equals("?") ? Integer.toString(++position) : token.text().substring(1);
        sql.append(placeholders.computeIfAbsent(key, _ -> placeholder(valueOf(key, token))));
      } else {
        sql.append(token.text());
      }
    }
    if (values.size() < query.positional().size()) {
      throw query.miscounted(values.size(), "Give one for each.");
    }
  }

  /** As in {@code a[:n]} or <code>{'a' :n}</code>, where n is a column. */
  private boolean isSliceOrKey(int at) {
    String text = statement.tokens().get(at).text();
    return at > 0
        && text.startsWith(":")
        && !query.named().containsKey(text.substring(1))
        && (statement.tokens().get(at - 1).is("[")
            || statement.tokens().get(at - 1).kind() == Token.Kind.STRING);
  }

  private Value valueOf(String key, Token token) {
    if (key.matches("[1-9]\\d{0,5}") && Integer.parseInt(key) <= query.positional().size()) {
      return query.positional().get(Integer.parseInt(key) - 1);
    }
    if (query.named().get(key) instanceof Value value) {
      return value;
    }
    throw Failure.invalidArgument(
        "params has no value for "
            + Wording.start(token.text(), 60)
            + ". Give an array for ? or $1, or an object for :name.");
  }

  /** Text stays untyped, as a literal is, so that it can be compared with a date. */
  private String placeholder(Value value) {
    values.add(
        value instanceof Value.Null
            ? null
            : value instanceof Value.Blob blob
                ? HexFormat.of().formatHex(blob.bytes())
                : value.asText());
    String number = "$" + values.size();
    return switch (value) {
      case Value.Null _, Value.Text _ -> number + " ";
      case Value.Blob _ -> "unhex(" + number + ")";
      case Value.Int(long integer) -> cast(number, integer == (int) integer ? "INTEGER" : "BIGINT");
      case Value.Real _ -> cast(number, "DOUBLE");
      case Value.Bool _ -> cast(number, "BOOLEAN");
      case Value.Decimal(String digits) -> {
        BigDecimal exact = new BigDecimal(digits);
        int scale = Math.max(0, exact.scale());
        long precision = Math.max(0L, (long) exact.precision() - exact.scale()) + scale;
        yield cast(
            number,
            precision > 38 ? "DOUBLE" : "DECIMAL(%s,%s)".formatted(Math.max(1, precision), scale));
      }
    };
  }

  private static String cast(String placeholder, String type) {
    return " CAST(" + placeholder + " AS " + type + ")";
  }

  Statement statement() {
    return statement;
  }

  String sql() {
    return sql.toString();
  }

  @Nullable String[] values() {
    return values.toArray(new String[0]);
  }

  /** The index of the token at a byte of the SQL that was sent, or -1. */
  int tokenAt(int offset) {
    byte[] bytes = sql().getBytes(UTF_8);
    if (offset < 0 || offset >= bytes.length) {
      return -1;
    }
    int found = Arrays.binarySearch(starts, new String(bytes, 0, offset, UTF_8).length());
    return found >= 0 ? found : -found - 2;
  }
}
