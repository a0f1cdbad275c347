package dev.porthole.insight.stored;

import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.json.JsonFactory;

/** The paths of the keys in a JSON document, such as {@code utm.source} and {@code items[].sku}. */
public final class JsonPaths {
  private static final JsonFactory JSON = new JsonFactory();

  private JsonPaths() {}

  /** Adds the paths up to a depth, as far as the text can be read, and says whether it is valid. */
  public static boolean collect(String text, int maxDepth, Set<String> found) {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), text)) {
      do {
        JsonToken token = parser.nextToken();
        if (token == null) {
          return false;
        }
        if (token == JsonToken.PROPERTY_NAME
            && parser.streamReadContext().getNestingDepth() <= maxDepth) {
          found.add(path(parser.streamReadContext()));
        }
      } while (!parser.streamReadContext().inRoot());
      return parser.nextToken() == null;
    } catch (JacksonException e) {
      return false;
    }
  }

  private static String path(TokenStreamContext context) {
    if (context.inRoot()) {
      return "";
    }
    String outer = path(context.getParent());
    return context.inArray()
        ? outer + "[]"
        : outer + (outer.isEmpty() ? "" : ".") + context.currentName();
  }
}
