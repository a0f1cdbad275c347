package dev.porthole.render.chart;

import java.util.Locale;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.axis.NumberTickUnitSource;
import org.jfree.chart.axis.TickUnit;

/**
 * Ticks at 1, 2 or 5 times a power of ten. An axis' labels all have one form, since the library
 * measures only those at its ends.
 */
final class AxisTicks extends NumberTickUnitSource {
  private final boolean grouped;

  /**
   * A source of ticks.
   *
   * @param whole whether the data has no fractions
   * @param grouped whether thousands are separated
   */
  AxisTicks(boolean whole, boolean grouped) {
    super(whole);
    this.grouped = grouped;
  }

  @Override
  public TickUnit getCeilingTickUnit(double size) {
    double step = super.getCeilingTickUnit(size).getSize();
    return new NumberTickUnit(step) {
      @Override
      public String valueToString(double value) {
        return label(Math.rint(value / step) * step, step);
      }
    };
  }

  @Override
  public TickUnit getCeilingTickUnit(TickUnit unit) {
    return getCeilingTickUnit(unit.getSize());
  }

  @Override
  public TickUnit getLargerTickUnit(TickUnit unit) {
    return getCeilingTickUnit(unit.getSize() * 1.5);
  }

  private String label(double tick, double step) {
    int power = (int) Math.floor(Math.log10(step * 1.01));
    int exponent = power >= -8 && power < 6 ? 0 : Math.floorDiv(power, 3) * 3;
    String digits = "%" + (grouped ? "," : "") + "." + Math.max(0, exponent - power) + "f";
    String unit =
        switch (exponent) {
          case 0 -> "";
          case 6 -> "M";
          case 9 -> "bn";
          default -> "e" + exponent;
        };
    return tick == 0
        ? "0"
        : String.format(Locale.ROOT, digits, tick / Math.pow(10, exponent)) + unit;
  }
}
