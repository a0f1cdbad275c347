package dev.porthole.files;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.Failure;
import dev.porthole.text.Wording;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** A file of JSON: an array of rows, a row on each line, or an object around one array of rows. */
public final class JsonTable extends DataTable {
  private static final int MAX_DEPTH = 64;
  private static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                  .enable(
                      JsonReadFeature.ALLOW_TRAILING_COMMA,
                      JsonReadFeature.ALLOW_JAVA_COMMENTS,
                      JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                  .build())
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
          .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  /** One key of the rows. Its strings get a type only if they are dates. */
  private static final class JsonMember {
    final int index;
    final JsonEvidence values = new JsonEvidence();
    final ColumnEvidence strings;
    UnaryOperator<String> standard = UnaryOperator.identity();

    /** Whether it has had an empty string, which is not NULL in JSON. */
    boolean blank;

    JsonMember(int index, ReadOptions options) {
      this.index = index;
      strings = new ColumnEvidence(options);
    }
  }

  private final TextFile file;
  private final ReadOptions options;
  private final boolean lines;
  private final Map<String, JsonMember> members = new LinkedHashMap<>();
  private final List<String> outerKeys = new ArrayList<>();
  private @Nullable String rowsKey;

  public JsonTable(Path path, ReadOptions options) throws IOException {
    file = new TextFile(path, options);
    this.options = options;
    lines = !DataFormat.extension(path).equals("json");
    if (!lines) {
      parse(this::findRows);
    }
  }

  private void findRows(JsonParser parser) {
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      return;
    }
    List<String> arrays = new ArrayList<>();
    for (String key; (key = parser.nextName()) != null; ) {
      outerKeys.add(key);
      if (parser.nextToken() == JsonToken.START_ARRAY) {
        if (parser.nextToken() == JsonToken.START_OBJECT) {
          arrays.add(key);
        }
        while (parser.currentToken() != JsonToken.END_ARRAY) {
          parser.skipChildren().nextToken();
        }
      }
      parser.skipChildren();
    }
    rowsKey = arrays.size() == 1 && parser.nextToken() == null ? arrays.getFirst() : null;
  }

  @Override
  boolean scan(Consumer<@Nullable String[]> rows) {
    parse(
        parser -> {
          while (parser.nextToken() != null) {
            if (rowsKey != null) {
              while (!rowsKey.equals(parser.nextName())) {
                parser.nextToken();
                parser.skipChildren();
              }
              parser.nextToken();
            }
            if (lines || parser.currentToken() != JsonToken.START_ARRAY) {
              rows.accept(row(MAPPER.readTree(parser)));
              continue;
            }
            while (parser.nextToken() != JsonToken.END_ARRAY) {
              rows.accept(row(MAPPER.readTree(parser)));
            }
            if (rowsKey != null) {
              return;
            }
          }
        });
    return true;
  }

  /** A string is marked by a leading quote, since how it will be stored is not known yet. */
  private @Nullable String[] row(JsonNode row) {
    Collection<Map.Entry<String, JsonNode>> cells =
        row.isObject() ? row.properties() : List.of(Map.entry("value", row));
    cells.forEach(
        cell ->
            members.computeIfAbsent(cell.getKey(), _ -> new JsonMember(members.size(), options)));
    checkWidth(members.size());
    @Nullable String[] texts = new String[members.size()];
    for (var cell : cells) {
      JsonMember member = requireNonNull(members.get(cell.getKey()));
      JsonNode value = cell.getValue();
      member.values.observe(value);
      if (value.isString()) {
        member.strings.observe(value.asString());
        member.blank |= value.asString().isBlank();
      }
      texts[member.index] =
          value.isNull()
              ? null
              : value.isString()
                  ? '"' + value.asString()
                  : value.isContainer() ? value.toString() : value.asString();
    }
    return texts;
  }

  @Override
  public List<DataColumn> columns() {
    List<String> names = DataColumn.uniqueNames(List.copyOf(members.keySet()));
    var readings =
        ColumnEvidence.readings(
            members.values().stream().map(member -> member.strings).toList(), true);
    return members.values().stream()
        .map(member -> column(names.get(member.index), member, readings.get(member.index)))
        .toList();
  }

  private static DataColumn column(String name, JsonMember member, ColumnEvidence.Reading strings) {
    member.standard = cell -> cell.startsWith("\"") ? cell.substring(1) : cell;
    if (member.values.hasMixedScalars()) {
      return new DataColumn(
          name, DataColumn.TEXT, "text, as it mixes strings, numbers or booleans");
    }
    if (member.values.isText() && !member.blank && strings.type().matches("DATE|TIME.*")) {
      member.standard = cell -> requireNonNull(strings.apply(cell.substring(1)));
      return new DataColumn(name, strings.type(), strings.note());
    }
    String type = member.values.type(false);
    if (type.equals(JsonEvidence.JSON)) {
      member.standard =
          cell -> cell.startsWith("\"") ? MAPPER.writeValueAsString(cell.substring(1)) : cell;
    }
    if (member.values.isText()) {
      return new DataColumn(name, type, strings.note().contains("date") ? strings.note() : "");
    }
    return new DataColumn(
        name,
        type,
        type.equals(DataColumn.TEXT) && member.values.hasLongNumbers()
            ? "text, as no number type holds all of its values"
            : "");
  }

  @Override
  @Nullable String[] typed(@Nullable String[] row) {
    @Nullable String[] typed = Arrays.copyOf(row, members.size());
    for (JsonMember member : members.values()) {
      String cell = typed[member.index];
      typed[member.index] = cell == null ? null : member.standard.apply(cell);
    }
    return typed;
  }

  private void parse(Consumer<JsonParser> work) {
    try (JsonParser parser = MAPPER.createParser(file.open())) {
      work.accept(parser);
    } catch (StreamConstraintsException e) {
      throw Failure.tooLarge(
          "it is nested over "
              + MAX_DEPTH
              + " deep, or has a huge key, number or string. Save it flatter.");
    } catch (JacksonException e) {
      throw Failure.unavailable(
          "it is not valid JSON%s (%s). Mend it there."
              .formatted(
                  e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr(),
                  Wording.excerpt(
                      e.getOriginalMessage().replaceFirst("(?s)(?:: | \\(| for `).*", ""), 80)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<String> notes() {
    List<String> notes = new ArrayList<>(file.notes());
    if (rowsKey != null) {
      List<String> others =
          outerKeys.stream().filter(key -> !key.equals(rowsKey)).map(TypeEvidence::quoted).toList();
      notes.add(
          "rows from the key "
              + TypeEvidence.quoted(rowsKey)
              + (others.isEmpty() ? "" : ", leaving out " + Wording.some(others, 5)));
    }
    return notes;
  }
}
