package dev.porthole.insight.hints;

import dev.porthole.database.schema.Table;
import dev.porthole.insight.evidence.TimeBudget;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every rule, applied to every place in one query. */
final class HintRules {
  static final int MAX_NOTES = 3;

  private final HintContext context;
  private final TimeBudget time;
  private final Map<String, String> notes = new LinkedHashMap<>();
  private final List<Term> faulty = new ArrayList<>();

  private HintRules(HintContext context, TimeBudget time) {
    this.context = context;
    this.time = time;
  }

  /** What can empty a result comes first, and what must run the whole query again comes last. */
  static List<String> apply(HintContext context, TimeBudget time) {
    HintRules rules = new HintRules(context, time);
    rules.apply(
        new NotInNullRule(context),
        new DateFormatCodeRule(context),
        new DateCastRule(context),
        new OtherEpochRule(context),
        new DateFunctionRule(context),
        new DateComparisonRule(context),
        new YearBoundRule(context),
        new PreciseBoundRule(context),
        new JsonPathRule(context),
        new BlobComparisonRule(context),
        new SpellingVariantRule(context),
        new NonAsciiCaseRule(context),
        new NearMatchRule(context),
        new UnknownValueRule(context),
        new JoinKeyFormatRule(context),
        new JoinKeyRule(context),
        new NumbersAsTextRule(context));
    if (rules.notes.isEmpty()) {
      rules.apply(new EmptyResultRule(context));
    }
    rules.apply(
        new RepeatedSumRule(context),
        new RepeatedCountRule(context),
        new RepeatedRowsRule(context),
        new DeletedRowsRule(context),
        new NullsLeftOutRule(context),
        new BlobContentRule(context),
        new IntegerDivisionRule(context),
        new BareColumnRule(context),
        new NullsFirstRule(context),
        new LimitTieRule(context));
    List<Table> tables =
        context.shape().sites().stream()
            .flatMap(site -> site.block().relations().stream())
            .flatMap(relation -> relation.tables().stream())
            .distinct()
            .toList();
    // The evidence comes from queries, which row security filters too.
    String scope =
        !rules.notes.isEmpty() && context.session().hidesRows(tables)
            ? "In the rows that this role can see: "
            : "";
    return rules.notes.values().stream().map(note -> scope + note).toList();
  }

  private void apply(HintRule... rules) {
    for (HintRule rule : rules) {
      for (Site site : context.shape().sites()) {
        if (notes.size() == MAX_NOTES || time.isSpent()) {
          return;
        }
        // A sum or a block can be wrong in two ways at once; for a condition, one note is enough.
        if (!faulty.contains(site.term()) || site.term().spansRows() || site.isBlock()) {
          apply(rule, site);
        }
      }
    }
  }

  /**
   * A condition that empties the result is set aside once it has a note, as it would hide the rest.
   */
  private void apply(HintRule rule, Site site) {
    Site open = context.isBlank() ? site.without(guard -> guard.contains(faulty::contains)) : site;
    if (rule.note(open).orElse(null) instanceof HintContext.Note note) {
      notes.putIfAbsent(note.topic(), note.text());
      faulty.add(site.term());
    }
  }
}
