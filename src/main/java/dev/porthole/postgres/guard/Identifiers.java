package dev.porthole.postgres.guard;

import static java.util.stream.Collectors.joining;

import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import java.util.Collection;

/** Names as PostgreSQL reads them. */
public final class Identifiers {
  private Identifiers() {}

  /** What a token would name, or empty. The server reads {@code :x} as a colon and a name. */
  public static String of(Token token) {
    return switch (token.kind()) {
      case WORD -> token.keyword();
      case QUOTED_NAME -> token.name();
      case PARAMETER -> token.text().startsWith(":") ? Names.fold(token.text().substring(1)) : "";
      case STRING, COMMENT, SYMBOL -> "";
    };
  }

  /** The text of an array of them, to be bound. */
  public static String array(Collection<String> names) {
    return names.stream().map(Identifiers::element).collect(joining(",", "{", "}"));
  }

  /** A text as one element of an array's text. */
  public static String element(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
