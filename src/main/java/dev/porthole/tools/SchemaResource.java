package dev.porthole.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.database.source.Source;
import dev.porthole.database.source.Sources;
import dev.porthole.render.schema.Ddl;
import dev.porthole.render.schema.Diagram;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Tool;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A database's whole schema, as an MCP resource. It runs as a tool does, behind the same guards.
 *
 * @param database empty for the default
 */
public record SchemaResource(Form form, String database) implements Tool {
  /** How the schema is written. */
  public enum Form {
    DDL("schema://database", "application/sql", "Every CREATE statement"),
    DIAGRAM("schema://diagram", "text/vnd.mermaid", "A Mermaid erDiagram");

    private final String uri;
    private final String mimeType;
    private final String description;

    Form(String uri, String mimeType, String description) {
      this.uri = uri;
      this.mimeType = mimeType;
      this.description = description;
    }

    /** The address of another database's, as a URI template. */
    public String template() {
      return uri + "/{name}";
    }

    public String mimeType() {
      return mimeType;
    }

    public String description() {
      return description;
    }
  }

  /** Both forms of each configured database. */
  public static List<SchemaResource> all(Sources sources) {
    return Stream.concat(Stream.of(""), sources.configured().stream().skip(1).map(Source::name))
        .flatMap(name -> Stream.of(Form.values()).map(form -> new SchemaResource(form, name)))
        .toList();
  }

  public static Optional<SchemaResource> at(String uri) {
    for (Form form : Form.values()) {
      if (uri.equals(form.uri)
          || (uri.startsWith(form.uri + "/") && !uri.matches("(?s).*%(?!\\p{XDigit}{2}).*"))) {
        String name = uri.substring(Math.min(uri.length(), form.uri.length() + 1));
        return Optional.of(
            new SchemaResource(form, URLDecoder.decode(name.replace("+", "%2B"), UTF_8)));
      }
    }
    return Optional.empty();
  }

  public String uri() {
    return database.isEmpty() ? form.uri : form.uri + "/" + URLEncoder.encode(database, UTF_8);
  }

  @Override
  public Definition definition() {
    return Definition.of(
        form.uri,
        Definition.Effect.READS,
        form.description + " of " + (database.isEmpty() ? "the default database" : database) + ".");
  }

  @Override
  public Answer run(Call call) {
    return Answer.of(
        call.<String>read(
            session ->
                switch (form) {
                  case DDL -> Ddl.of(session.tables(), session.definitions(session.routines()));
                  case DIAGRAM -> Diagram.of(session.tables());
                }));
  }
}
