package dev.porthole.sqlite.advice;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A paragraph of a file of cases: ways to draw one piece of advice, then SQL that follows it.
 *
 * <pre>
 * + SQL            run directly first
 * ? SQL            draws the advice, as an error or a note
 * ! name name      calls of these functions draw it
 * % table          its profile draws it
 * ~ reason         this error of another SQLite draws it
 *   SQL => rows    follows it
 * </pre>
 *
 * In SQL, «text» must be in the advice, and «text→SQL» fills in its blanks. Statements before a
 * {@code ;;} are writes. Rows are {@code a|b, c|d}; four results with {@code ;} between them are
 * for an even count of values in {@code t}, an odd count, only NULL, and no row.
 */
record AdviceCase(List<String> lines) {
  private static final Pattern QUOTED = Pattern.compile("«([^»→]*)(?:→([^»]*))?»");

  static List<AdviceCase> read(String name) {
    try (InputStream in = AdviceCase.class.getResourceAsStream("/dev/porthole/advice/" + name)) {
      return Stream.of(new String(in.readAllBytes(), UTF_8).split("\\R\\R", -1))
          .map(text -> new AdviceCase(text.lines().toList()))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<String> marked(char mark) {
    return lines.stream()
        .filter(line -> line.startsWith(mark + " "))
        .map(line -> line.substring(2))
        .toList();
  }

  List<String> functions() {
    return marked('!').stream().flatMap(names -> Stream.of(names.split(" ", -1))).toList();
  }

  /** What the advice must say. */
  List<String> quotations() {
    return marked(' ').stream()
        .flatMap(line -> QUOTED.matcher(line).results())
        .map(match -> match.group(1))
        .toList();
  }

  static String sql(String template) {
    return QUOTED.matcher(template).replaceAll(match -> match.group(2) == null ? "$1" : "$2");
  }
}
