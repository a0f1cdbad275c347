package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.JsonPaths;
import dev.porthole.insight.stored.Spelling;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.NearNames;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A JSON path that finds nothing in the query's documents, which have a similar one. */
record JsonPathRule(HintContext context) implements HintRule {
  private static final int MAX_DEPTH = 6;
  private static final int DOCUMENTS = 20;

  @Override
  public Optional<HintContext.Note> note(Site site) {
    Term call = site.term().inside("is null", "is not null");
    if (!call.is("json_extract", "json_extract_string")
        || call.parts().size() != 2
        || !(call.parts().getLast() instanceof Term.Constant(String _, Value.Text path))
        || call.isMasked()) {
      return Optional.empty();
    }
    Term document = call.parts().getFirst();
    // The same path in another condition has already removed every row.
    Site rows =
        site.without(
            guard ->
                guard.contains(
                    term ->
                        term.is("json_extract", "json_extract_string")
                            && term.parts().getLast() instanceof Term.Constant other
                            && other.value().equals(path)));
    if (document.fields().isEmpty()
        || !site.block().computes(call)
        || context
            .hasRows(site.block(), rows.rows() + " AND (" + call.sql() + ") IS NOT NULL")
            .orElse(true)) {
      return Optional.empty();
    }
    Set<String> stored = new LinkedHashSet<>();
    String select =
        "SELECT %1$s %2$s AND (%1$s) IS NOT NULL LIMIT %3$s"
            .formatted(document.sql(), rows.rows(), DOCUMENTS);
    context
        .probes()
        .askForDocuments(select)
        .orElse(List.of())
        .forEach(row -> JsonPaths.collect(row.getFirst().asText(), MAX_DEPTH, stored));
    String asked =
        path.value()
            .replaceAll("^\\$\\.?|[\"{}]", "")
            .replace(',', '.')
            .replaceAll("\\[[^]]*]|\\.\\d+\\b", "[]");
    boolean isNested = asked.contains(".") && !path.value().matches("(?s)[${].*");
    return near(asked, stored, isNested)
        .flatMap(
            found -> {
              String keys = Words.visible(found).replace("'", "''");
              String fix =
                  context.sql(
                      Fragment.JSON_VALUE,
                      context.written(document),
                      keys.replace("[]", "[0]"),
                      keys.replace("[]", ".0").replace('.', ','));
              return context.note(
                  "path " + asked,
                  document,
                  "%s is NULL in every row, but %s has %s. Use %s"
                      .formatted(
                          context.written(call),
                          context.name(document),
                          Words.visible(found),
                          fix));
            });
  }

  /** The same key at another depth, or else a path that is spelt nearly alike. */
  private static Optional<String> near(String asked, Set<String> stored, boolean isNested) {
    if (stored.contains(asked)) {
      // The key is there and holds null, unless dots were taken for part of one key.
      return Optional.of(asked).filter(_ -> isNested);
    }
    return stored.stream()
        .filter(path -> Spelling.bare(lastKey(path)).equals(Spelling.bare(lastKey(asked))))
        .min(Comparator.comparingInt(path -> Math.abs(path.length() - asked.length())))
        .or(
            () ->
                NearNames.of(
                        asked,
                        stored.stream()
                            .filter(
                                path ->
                                    !asked.startsWith(path + ".") && !asked.startsWith(path + "["))
                            .toList())
                    .stream()
                    .findFirst());
  }

  private static String lastKey(String path) {
    return path.substring(path.lastIndexOf('.') + 1);
  }
}
