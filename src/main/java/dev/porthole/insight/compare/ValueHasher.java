package dev.porthole.insight.compare;

import dev.porthole.database.Value;
import dev.porthole.database.schema.Column;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Trait;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Hashes the values of a column that both sides have, so that those of one meaning hash alike. The
 * two declared types decide what text may mean: between two text columns, only itself.
 */
final class ValueHasher {
  private static final long NULL = Hash64.of('0', 0);
  private static final int MAX_NUMBER_LENGTH = 1000;

  /** With a leading zero or a plus it is a code, which a number cannot hold. */
  private static final Pattern NUMBER =
      Pattern.compile("-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][-+]?\\d{1,4})?");

  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(?:-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}");
  private static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  /** The first of these that either side has is how both are read. */
  private static final List<LogicalType> PRECEDENCE =
      List.of(
          LogicalType.JSON,
          LogicalType.UUID,
          LogicalType.TIMESTAMP,
          LogicalType.DATE,
          LogicalType.TIME,
          LogicalType.BOOLEAN,
          LogicalType.SINGLE_FLOAT,
          LogicalType.FLOAT,
          LogicalType.DECIMAL,
          LogicalType.INTEGER,
          LogicalType.BINARY,
          LogicalType.PADDED_TEXT,
          LogicalType.TEXT);

  private final LogicalType type;
  private final boolean sameType;

  /** Whether a side may have rounded a decimal to a double. */
  private final boolean rounded;

  ValueHasher(Pair<Column> columns, Pair<Dialect> dialects) {
    Pair<LogicalType> types = columns.with(dialects, LogicalType::of);
    type = PRECEDENCE.stream().filter(types.both()::contains).findFirst().orElse(LogicalType.OTHER);
    sameType = types.isSame() && dialects.isSame();
    rounded = types.with(dialects, ValueHasher::holdsDoubles).both().contains(true);
  }

  private static boolean holdsDoubles(LogicalType type, Dialect dialect) {
    return type == LogicalType.FLOAT
        || type == LogicalType.SINGLE_FLOAT
        || (dialect.has(Trait.DYNAMIC_TYPING) && type != LogicalType.TEXT);
  }

  /** The value must be whole. */
  long hash(Value value) {
    return switch (value) {
      case Value.Null _ -> NULL;
      case Value.Text text -> text.repaired() ? Hash64.of('?', text.value()) : text(text.value());
      case Value.Blob blob -> Hash64.of('B', blob.bytes());
      case Value _ when type == LogicalType.TEXT || type == LogicalType.PADDED_TEXT ->
          text(value.asText());
      case Value.Int number ->
          type == LogicalType.SINGLE_FLOAT ? real((double) number.value()) : number.value();
      case Value.Bool truth -> truth.value() ? 1 : 0;
      case Value.Real number -> real(number.value());
      case Value.Decimal number -> decimal(new BigDecimal(number.digits()));
    };
  }

  private long text(String text) {
    return switch (type) {
      case INTEGER, DECIMAL, FLOAT, SINGLE_FLOAT -> number(text);
      case BOOLEAN ->
          switch (Names.fold(text)) {
            case "true", "t" -> 1;
            case "false", "f" -> 0;
            default -> number(text);
          };
      case DATE, TIME, TIMESTAMP -> IsoTimeHash.of(text).orElseGet(() -> plain(text));
      case UUID ->
          UUID.matcher(text).matches()
              ? Hash64.of('B', HexFormat.of().parseHex(text.replace("-", "")))
              : plain(text);
      case JSON -> json(text);
      case BINARY -> sameType ? plain(text) : Hash64.of('B', text);
      case PADDED_TEXT -> plain(withoutPadding(text));
      case TEXT, COLLECTION, UNDECLARED, OTHER -> plain(text);
    };
  }

  private static long plain(String text) {
    return Hash64.of('S', text);
  }

  private static String withoutPadding(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  private long number(String text) {
    return switch (text) {
      case "NaN", "Infinity", "-Infinity" -> real(Double.parseDouble(text));
      default ->
          text.length() <= MAX_NUMBER_LENGTH && NUMBER.matcher(text).matches()
              ? decimal(new BigDecimal(text))
              : plain(text);
    };
  }

  /** A whole number that fits 64 bits is its own hash, and is never rounded. */
  private long decimal(BigDecimal number) {
    if (type == LogicalType.SINGLE_FLOAT) {
      return real(number.doubleValue());
    }
    BigDecimal bare = number.stripTrailingZeros();
    if (bare.scale() <= 0
        && bare.precision() - (long) bare.scale() <= 19
        && bare.toBigInteger().bitLength() < Long.SIZE) {
      return bare.longValue();
    }
    return rounded && type != LogicalType.JSON
        ? real(bare.doubleValue())
        : Hash64.of('N', bare.toString());
  }

  private long real(double given) {
    double number = type == LogicalType.SINGLE_FLOAT ? (float) given : given;
    if (number == Math.rint(number) && number >= -0x1p63 && number < 0x1p63) {
      return (long) number;
    }
    return type == LogicalType.JSON && Double.isFinite(number)
        ? decimal(BigDecimal.valueOf(number))
        : Hash64.of('R', Double.doubleToLongBits(number));
  }

  private long json(String text) {
    try {
      return text.isBlank() ? plain(text) : json(JSON.readTree(text));
    } catch (JacksonException | NumberFormatException | ArithmeticException notJson) {
      return plain(text);
    }
  }

  private long json(JsonNode node) {
    if (node.isNumber()) {
      return decimal(node.decimalValue());
    }
    if (node.isValueNode()) {
      return node.isString() ? Hash64.of('"', node.asString()) : Hash64.of('J', node.toString());
    }
    long hash = Hash64.of(node.isArray() ? '[' : '{', node.size());
    for (int i = 0; node.isArray() && i < node.size(); i++) {
      hash = Hash64.add(hash, json(node.get(i)));
    }
    // A sum, since the order of members means nothing.
    for (Map.Entry<String, JsonNode> member : node.properties()) {
      hash += Hash64.mix(Hash64.add(plain(member.getKey()), json(member.getValue())));
    }
    return Hash64.mix(hash);
  }
}
