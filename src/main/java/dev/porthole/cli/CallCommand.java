package dev.porthole.cli;

import static java.util.stream.Collectors.joining;

import dev.porthole.config.ConfigException;
import dev.porthole.config.Options;
import dev.porthole.database.Failure;
import dev.porthole.database.source.UserPaths;
import dev.porthole.tools.Service;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Progress;
import dev.porthole.tools.call.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs one tool from the shell. */
record CallCommand(Service service, Terminal terminal, UserPaths paths, Options options) {
  private static final String ERASE_LINE = "\r\033[K";

  int run(List<String> words) {
    if (words.isEmpty()) {
      String names =
          service.toolbox().listed().stream()
              .map(tool -> tool.definition().name())
              .collect(joining(", "));
      throw new ConfigException(
          "usage: porthole call TOOL [name=value ...]. The tools are " + names + ".");
    }
    Path picture = options.save == null ? null : newFile(options.save);
    Optional<Tool> tool = service.toolbox().find(words.getFirst());
    Answer answer =
        tool.isPresent()
            ? call(tool.get(), arguments(words.subList(1, words.size())))
            : Answer.of(
                Failure.notFound(service.toolbox().unknown(options.shown(words.getFirst()))));
    answer.texts().forEach(text -> terminal.out().print(text.endsWith("\n") ? text : text + "\n"));
    terminal.out().flush();
    if (answer.png() != null) {
      terminal
          .err()
          .println(
              picture == null
                  ? "To keep the picture, add --save FILE.png."
                  : save(answer.png(), picture));
    } else if (picture != null && !answer.isError()) {
      terminal
          .err()
          .println(
              "Nothing was saved: --save is for chart_query's picture. For rows, use"
                  + " export_query.");
    }
    return answer.isError() ? 1 : 0;
  }

  /** Checked first, so that a slow query is not run for nothing. */
  private Path newFile(String name) {
    Path file = paths.resolve(name);
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new ConfigException(
          "--save never overwrites, and " + file + " exists. Choose a new name.");
    }
    if (!Files.isDirectory(file.resolveSibling("."))) {
      throw new ConfigException(
          "--save: the folder "
              + file.getParent()
              + " does not exist. Create it, or correct the path.");
    }
    return file;
  }

  private Answer call(Tool tool, Map<String, String> arguments) {
    boolean watched = terminal.interactive().getAsBoolean();
    Progress progress =
        watched ? (_, message) -> terminal.err().print(ERASE_LINE + message) : Progress.NONE;
    Answer answer = service.runner().start(tool, arguments, progress).answer().join();
    terminal.err().print(watched ? ERASE_LINE : "");
    return answer;
  }

  private Map<String, String> arguments(List<String> pairs) {
    Map<String, String> arguments = new LinkedHashMap<>();
    for (String pair : pairs) {
      int sign = pair.indexOf('=');
      // The first = of a URL can come after its password, and an unknown name is repeated.
      if (sign < 1 || pair.substring(0, sign).matches("(?s).*[:@/?].*")) {
        throw new ConfigException(
            "\""
                + options.shown(pair)
                + "\" is not name=value. Quote a value that has spaces: 'sql=SELECT 1'.");
      }
      arguments.put(pair.substring(0, sign), pair.substring(sign + 1));
    }
    return arguments;
  }

  private static String save(String png, Path file) {
    try {
      Files.write(file, Base64.getDecoder().decode(png), StandardOpenOption.CREATE_NEW);
      return "Saved the picture as " + file + ".";
    } catch (IOException e) {
      throw Failure.unavailable(
          "the picture cannot be saved as "
              + file
              + ". Check the folder's permissions and free space.");
    }
  }
}
