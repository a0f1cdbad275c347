package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.evidence.Seen;
import dev.porthole.insight.evidence.Witnesses;
import dev.porthole.insight.shape.Markers;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Declared;
import dev.porthole.insight.stored.Numeral;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Trait;
import dev.porthole.text.Wording;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What a {@link HintRule} needs: the dialect, a way to probe the data, and the result.
 *
 * @param rows the first page of the query's result
 */
record HintContext(Dialect dialect, Markers markers, Witnesses witnesses, List<List<Value>> rows) {
  private static final int MAX_SQL_LENGTH = 70;

  /** Whether the query found nothing: no row, or one of NULLs and zeros from its aggregates. */
  boolean isBlank() {
    if (rows.size() != 1) {
      return rows.isEmpty();
    }
    List<Value> figures =
        rows.getFirst().stream().filter(value -> !(value instanceof Value.Text)).toList();
    return !figures.isEmpty()
        && figures.stream()
            .allMatch(value -> value instanceof Value.Null || Numeral.meant(value).orElse(1) == 0);
  }

  /** A term as the query wrote it, cut short. */
  String written(Term term) {
    return Words.visible(Wording.excerpt(markers.restore(term.sql()), MAX_SQL_LENGTH));
  }

  /** The subject of a note: {@code table.column holds}, or what an expression {@code gives}. */
  String holds(Term term) {
    return name(term) + (term instanceof Term.Field ? " holds " : " gives ");
  }

  String name(Term term) {
    return term.origin()
        .map(
            origin ->
                Words.visible(
                    origin.table().sqlName() + "." + dialect.spell(origin.column().name())))
        .orElseGet(() -> written(term));
  }

  /** False where the type is known to rule out stray text. */
  boolean takesText(Term term) {
    return term.origin()
        .map(
            origin ->
                Declared.takesText(origin.column(), dialect)
                    && !Declared.asIntegerKey(origin.table(), origin.column()))
        .orElse(true);
  }

  boolean has(Trait trait) {
    return dialect.has(trait);
  }

  String sql(Fragment fragment, String... arguments) {
    return dialect.sql(fragment, arguments);
  }

  /** SQL for a value as the argument of a text function. */
  String text(String value) {
    return sql(Fragment.TEXT_ARGUMENT, value);
  }

  /** The values at a site that meet a condition, each with its count. */
  Seen find(Site site, UnaryOperator<String> condition) {
    return witnesses.find(site, condition, Witnesses.By.VALUE);
  }

  /** A note about a term, of which one of each kind is enough. */
  Optional<Note> note(String kind, Term about, String text) {
    return Optional.of(new Note(kind + " " + name(about), text + "."));
  }

  /** One line for the assistant. */
  record Note(String topic, String text) {}
}
