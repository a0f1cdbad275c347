package dev.porthole.sqlite.catalog;

import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What a CREATE VIRTUAL TABLE statement says. It is read from the text, so that it is known even
 * where the module is missing.
 *
 * @param module in lower case
 */
public record VirtualTable(String name, String module, List<List<Token>> arguments) {
  public static VirtualTable of(Entry entry) {
    List<Token> tokens = Dialect.SQLITE.tokens(entry.sql());
    int using =
        IntStream.range(0, tokens.size() - 1)
            .filter(i -> tokens.get(i).is("using"))
            .findFirst()
            .orElse(0);
    return new VirtualTable(
        entry.name(),
        Names.fold(tokens.get(using + 1).name()),
        Tokens.items(tokens.subList(using + 2, tokens.size())));
  }

  /** The value of an argument written {@code key = value}. */
  public Optional<String> option(String key) {
    return arguments.stream()
        .filter(
            argument -> argument.size() >= 2 && argument.get(0).is(key) && argument.get(1).is("="))
        .map(argument -> argument.size() > 2 ? argument.get(2).name() : "")
        .findFirst();
  }

  /** Whether the module keeps its own data in the named table. */
  public boolean storesIn(String table) {
    String prefix = Names.fold(name) + "_";
    if (!Names.fold(table).startsWith(prefix)) {
      return false;
    }
    String suffix = Names.fold(table).substring(prefix.length());
    // With a content option, a table named like the shadow is the application's own.
    String content = option("content").isEmpty() ? "|content" : "";
    return switch (module) {
      case "fts5" -> suffix.matches("data|idx|docsize|config" + content);
      case "fts3", "fts4" -> suffix.matches("segments|segdir|docsize|stat" + content);
      case "rtree", "rtree_i32", "geopoly" -> suffix.matches("node|rowid|parent");
      case "vec0" ->
          suffix.matches(
              "info|chunks|rowids|auxiliary|(vector_chunks|metadatachunks|metadatatext)\\d+");
      default -> false;
    };
  }
}
