package dev.porthole.insight.stored;

import dev.porthole.database.Value;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.math.BigDecimal;
import java.util.List;

/** Formats stored values for a note: short, on one line, and spelt as a query would. */
public final class Words {
  private static final int MAX_LENGTH = 60;

  private Words() {}

  public static String of(Value value) {
    return of(value, MAX_LENGTH);
  }

  /** Text is quoted, so that spaces show and stored words cannot pose as part of the answer. */
  public static String of(Value value, int maxChars) {
    return switch (value) {
      case Value.Null _ -> "NULL";
      case Value.Text text -> {
        Value.Text start = text.cut(maxChars);
        yield Names.literal(visible(start.value())) + (start.isCut() ? "…" : "");
      }
      case Value.Real real when Math.abs(real.value()) >= 1e7 && Math.abs(real.value()) < 1e21 ->
          BigDecimal.valueOf(real.value()).toPlainString();
      case Value.Blob blob -> "a BLOB of " + Wording.count(blob.size(), "byte");
      case Value.Decimal number when number.digits().length() > maxChars ->
          number.digits().substring(0, maxChars) + "…";
      case Value.Int _, Value.Real _, Value.Decimal _, Value.Bool _ -> value.asText();
    };
  }

  /** Text with an escape for each character that would break the line or not show. */
  public static String visible(String text) {
    return Wording.escaped(
        text,
        letter ->
            Character.isISOControl(letter) || (letter != ' ' && Spelling.isSpace((char) letter)));
  }

  /**
   * @deprecated Use {@link Wording}.
   */
  @Deprecated
  public static String count(long number) {
    return Wording.count(number);
  }

  /**
   * @deprecated Use {@link Wording}.
   */
  @Deprecated
  public static String count(long number, String noun) {
    return Wording.count(number, noun);
  }

  /** A percentage that is never rounded to none or to all. */
  public static String share(long part, long whole) {
    double percent = 100.0 * (double) part / (double) whole;
    if (part > 0 && percent < 0.1) {
      return "<0.1%";
    }
    if (percent < 10 || (percent > 99 && part < whole)) {
      return Math.min((double) Math.round(percent * 10) / 10, 99.9) + "%";
    }
    return Math.round(percent) + "%";
  }

  /**
   * @deprecated Use {@link Wording}.
   */
  @Deprecated
  public static String some(List<String> items, int most) {
    return Wording.some(items, most);
  }
}
