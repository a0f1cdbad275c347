package dev.porthole.render.chart;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.font.FontRenderContext;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What every chart looks like. */
final class ChartStyle {
  static final int WIDTH = 960;
  static final int HEIGHT = 540;
  static final int LABEL_DIGITS = 4;
  static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 13);
  static final Font TITLE = new Font(Font.SANS_SERIF, Font.BOLD, 18);
  static final Color INK = new Color(0x222222);
  static final Color FAINT_INK = new Color(0x595959);
  static final Color GRID = new Color(0xe2e2e2);
  static final BasicStroke HAIRLINE = new BasicStroke(1);

  /** Okabe and Ito's palette for colour-blind readers, with grey for its black. */
  static final List<Color> COLOURS =
      Stream.of(0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0x56b4e9, 0xcc79a7, 0xf0e442, 0x777777)
          .map(Color::new)
          .toList();

  private static final FontRenderContext SMOOTH = new FontRenderContext(null, true, false);

  private ChartStyle() {}

  /** The palette's yellow is too pale for a thin line or a small mark on white. */
  static Color lineColour(int series) {
    Color colour = COLOURS.get(series);
    return colour.equals(new Color(0xf0e442)) ? new Color(0xb5a800) : colour;
  }

  static double width(String text) {
    return TEXT.getStringBounds(text, SMOOTH).getWidth();
  }

  /** The text, or as much of its two ends as fits in so many pixels. */
  static String fitted(String text, double pixels) {
    String fitted = text;
    for (int kept = text.codePointCount(0, text.length());
        kept > 1 && width(fitted) > pixels;
        kept--) {
      fitted =
          text.substring(0, text.offsetByCodePoints(0, kept - 1 - kept / 4))
              + "…"
              + text.substring(text.offsetByCodePoints(text.length(), -(kept / 4)));
    }
    return fitted;
  }

  /** A number as a label: grouped, and rounded to so many significant digits after its units. */
  static String number(double value, int digits) {
    BigDecimal exact = BigDecimal.valueOf(value);
    int units = exact.precision() - exact.scale();
    boolean plain = value == 0 || (units > -6 && units <= 15);
    BigDecimal rounded =
        exact.round(new MathContext(plain ? Math.max(digits, units) : digits)).stripTrailingZeros();
    return plain
        ? String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded)
        : rounded.toString().replace("E+", "e").replace('E', 'e');
  }
}
