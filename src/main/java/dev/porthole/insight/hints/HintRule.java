package dev.porthole.insight.hints;

import dev.porthole.insight.shape.Site;
import java.util.Optional;

/** One kind of hazard. A new kind is a new rule, added to the list in {@link HintRules}. */
interface HintRule {
  /** The note for one place in the query, if stored values show the hazard there. */
  Optional<HintContext.Note> note(Site site);
}
