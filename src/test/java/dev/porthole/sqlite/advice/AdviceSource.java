package dev.porthole.sqlite.advice;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the advice in Porthole's source, so that a new piece cannot go without a case. */
final class AdviceSource {
  private static final Path ROOT = Path.of("src/main/java/dev/porthole");
  private static final Pattern BLOCK = Pattern.compile("(?s)\"\"\"(.*?)\"\"\"");
  private static final Pattern LITERAL =
      Pattern.compile("(?s)//[^\\n]*|/\\*.*?\\*/|'(?:\\\\.|[^'])'|\"((?:\\\\.|[^\"\\\\])*+)\"");

  private AdviceSource() {}

  /** The rows of a file's tables, each as its keys and its hint. */
  static List<String[]> rows(String file) {
    return BLOCK
        .matcher(text(ROOT.resolve(file)))
        .results()
        .flatMap(block -> block.group(1).lines())
        .filter(line -> line.contains(": "))
        .map(line -> line.strip().split(": ", 2))
        .toList();
  }

  /** The strings in a file or folder that match a pattern somewhere, and are not patterns. */
  static List<String> literals(String place, String pattern) {
    try (Stream<Path> files = Files.walk(ROOT.resolve(place))) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> BLOCK.matcher(text(file)).replaceAll("").replaceAll("\"\\s+\\+ \"", ""))
          .flatMap(source -> LITERAL.matcher(source).results())
          .filter(match -> match.group(1) != null)
          .map((MatchResult match) -> match.group(1))
          .filter(text -> !text.matches("\\^.*|.*(\\\\|\\.\\*).*"))
          .filter(Pattern.compile(pattern).asPredicate())
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String text(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
