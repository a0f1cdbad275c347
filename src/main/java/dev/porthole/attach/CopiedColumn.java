package dev.porthole.attach;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.files.DataColumn;
import dev.porthole.files.DateEvidence;
import dev.porthole.files.NumberEvidence;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.TypeFamily;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A column that is being copied to another engine, and the type that its values allow. */
public final class CopiedColumn {
  /** What its values are. */
  public enum ValueKind {
    NOTHING,
    INTEGERS,
    /** Floating-point numbers, and integers that are exact as such. */
    REALS,
    DECIMALS,
    BOOLEANS,
    TEXT,
    BYTES,
    MIXED
  }

  private static final long MAX_EXACT_INTEGER = 1L << 53;
  private static final Pattern ISO_DATE =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d(?:["
              + " T]\\d\\d:\\d\\d:\\d\\d(?:\\.\\d++)?(?:Z|[-+]\\d\\d(?::\\d\\d)?)?)?");

  private final Column source;
  private final Dialect dialect;
  private final Set<ValueKind> seen = EnumSet.noneOf(ValueKind.class);
  private final NumberEvidence decimals = new NumberEvidence('.');
  private final DateEvidence dates = new DateEvidence(DateEvidence.FieldOrder.DAY_FIRST);
  private boolean isoDates;
  private boolean largeIntegers;
  private boolean repaired;

  CopiedColumn(Column source, Dialect dialect) {
    this.source = source;
    this.dialect = dialect;
    isoDates = source.family() == TypeFamily.TEMPORAL;
  }

  void observe(Value value) {
    switch (value) {
      case Value.Null _ -> {}
      case Value.Int(long number) -> {
        seen.add(ValueKind.INTEGERS);
        largeIntegers |= number > MAX_EXACT_INTEGER || number < -MAX_EXACT_INTEGER;
      }
      case Value.Real _ -> seen.add(ValueKind.REALS);
      case Value.Decimal(String digits) -> {
        seen.add(ValueKind.DECIMALS);
        decimals.observe(digits);
      }
      case Value.Bool _ -> seen.add(ValueKind.BOOLEANS);
      case Value.Blob _ -> seen.add(ValueKind.BYTES);
      case Value.Text text -> {
        seen.add(ValueKind.TEXT);
        repaired |= text.repaired();
        isoDates =
            isoDates && (isPlainDate(text.value()) || ISO_DATE.matcher(text.value()).matches());
        if (isoDates) {
          dates.observe(text.value());
        }
      }
    }
  }

  private static boolean isPlainDate(String text) {
    return text.length() == 10 && text.charAt(4) == '-' && text.charAt(7) == '-';
  }

  public Column source() {
    return source;
  }

  /** The dialect of the source's type. */
  public Dialect dialect() {
    return dialect;
  }

  public ValueKind valueKind() {
    if (seen.size() < 2) {
      return seen.stream().findFirst().orElse(ValueKind.NOTHING);
    }
    return seen.equals(Set.of(ValueKind.INTEGERS, ValueKind.REALS)) && !largeIntegers
        ? ValueKind.REALS
        : ValueKind.MIXED;
  }

  public boolean holdsBytes() {
    return seen.contains(ValueKind.BYTES);
  }

  /** A DECIMAL type that holds all of its decimals, or else text. */
  public String decimalType() {
    return decimals.fitsAll() ? decimals.decimalType() : DataColumn.TEXT;
  }

  public boolean decimalsFitDouble() {
    return decimals.fitsAll() && decimals.fitsDouble();
  }

  /** A date or timestamp type, if the column is declared as one and all of its text fits. */
  public String textType() {
    return isoDates && dates.fitsAll() ? dates.type() : DataColumn.TEXT;
  }

  public boolean ignoresCase() {
    return source.traits().stream().anyMatch("COLLATE NOCASE"::equalsIgnoreCase);
  }

  /** What no engine's copy of it keeps. */
  Optional<String> loss() {
    if (repaired) {
      return Optional.of(
          "holds text that is not valid UTF-8, and its copy has \ufffd for the bad bytes");
    }
    return source.traits().stream()
        .filter(trait -> trait.matches("(?i)COLLATE (?!NOCASE$|BINARY$).*"))
        .findFirst()
        .map(trait -> "has " + trait + ", and its copy is compared byte by byte");
  }
}
