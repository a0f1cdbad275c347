package dev.porthole.insight.hints;

import dev.porthole.database.Value;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.insight.stored.Words;
import dev.porthole.sql.Trait;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A format that strftime does not know, for which it gives NULL or the format itself. */
record DateFormatCodeRule(HintContext context) implements HintRule {
  private static final Pattern CODE = Pattern.compile("%[-#]?.?");

  /** Every version has these. Others came later, so the engine is asked. */
  private static final Pattern ORIGINAL_CODE = Pattern.compile("%[dfHjJmMsSwWY%]");

  private static final String CODES =
      "Build it from %Y, %m, %d, %H, %M, %S, %w (weekday), %W (week) and %j (day of the year)";

  @Override
  public Optional<HintContext.Note> note(Site site) {
    Term call = site.term();
    if (!call.is("strftime")
        || !context.has(Trait.TEXT_DATE_FUNCTIONS)
        || !(call.parts().getFirst() instanceof Term.Constant constant)) {
      return Optional.empty();
    }
    String format = constant.value().asText();
    if (!format.contains("%")) {
      return context.note(
          "format",
          constant,
          "The format %s has no %% code, so strftime() gives that text for every date. %s"
              .formatted(context.written(constant), CODES));
    }
    return CODE.matcher(format)
        .results()
        .map(MatchResult::group)
        .filter(code -> !ORIGINAL_CODE.matcher(code).matches() && givesNull(code))
        .findFirst()
        .flatMap(
            code ->
                context.note(
                    "format",
                    constant,
                    "strftime() of %s has no %s, and gives NULL for every date. %s"
                        .formatted(context.session().engine(), Words.visible(code), CODES)));
  }

  private boolean givesNull(String code) {
    Term trial =
        new Term.Call(
            "strftime(" + context.markers().literal(code) + ", '2000-01-01')", "", List.of());
    return context.witnesses().evaluate(trial).filter(Value.Null.NULL::equals).isPresent();
  }
}
