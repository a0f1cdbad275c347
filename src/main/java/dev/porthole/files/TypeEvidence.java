package dev.porthole.files;

import dev.porthole.sql.Names;
import dev.porthole.text.Wording;

/** What a column's values show when they are all read in one way. */
public abstract class TypeEvidence {
  /** Once so many values have not fitted, and they are the most, no more are tried. */
  private static final int MAX_MISFITS = 200;

  private long fitting;
  private long misfits;
  private String firstMisfit = "";

  /** Notes what a value shows, if it fits. It is trimmed and not empty. */
  abstract boolean fits(String text);

  /** The type that holds every value that fitted. It is text if no other does. */
  public abstract String type();

  /** A value that fitted, in that type's standard notation. */
  public abstract String standard(String text);

  abstract String note();

  /** Whether another decimal mark or date order would give some value another meaning, or none. */
  abstract boolean dependsOnConvention();

  public final void observe(String text) {
    if (misfits > MAX_MISFITS && misfits > fitting) {
      return;
    }
    if (!text.isEmpty() && fits(text)) {
      fitting++;
    } else if (misfits++ == 0) {
      firstMisfit = text;
    }
  }

  public final boolean fitsAll() {
    return misfits == 0 && fitting > 0;
  }

  final boolean fitsMost() {
    return fitting > 0 && fitting >= misfits;
  }

  final long fitting() {
    return fitting;
  }

  final String firstMisfit() {
    return firstMisfit;
  }

  static String quoted(String text) {
    return Names.literal(Wording.excerpt(text, 40));
  }
}
