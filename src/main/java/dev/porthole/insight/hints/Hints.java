package dev.porthole.insight.hints;

import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.Value;
import dev.porthole.insight.evidence.Memory;
import dev.porthole.insight.evidence.Probes;
import dev.porthole.insight.evidence.TimeBudget;
import dev.porthole.insight.evidence.Witnesses;
import dev.porthole.insight.shape.Markers;
import dev.porthole.insight.shape.Shape;
import dev.porthole.insight.shape.Site;
import dev.porthole.insight.shape.Term;
import dev.porthole.sql.Token;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Finds the hazards in the data that a query runs into. One serves all of a process's calls. */
public final class Hints {
  private static final int MAX_NOTES = 3;
  private static final int MAX_TRIES = 3;
  private static final int MAX_SQL_LENGTH = 50_000;
  private static final Duration BUDGET = Duration.ofMillis(100);

  /** On a busy machine the budget's work takes longer, but at most so many times as long. */
  private static final int OVERRUN = 8;

  /** The first calls also load the parser and run uncompiled code. */
  private static final int COLD_CALLS = 3;

  private static final int COLD_BUDGETS = 3;
  private static final int COLD_OVERRUN = 30;

  /** Notes depend on the page too, which a hash stands for. */
  private record NoteCacheKey(Query query, int page) {}

  /** Notes that were cut short by the budget are worked on again, from what was learnt. */
  private record CachedNotes(List<String> notes, int triesLeft) {}

  private final Duration budget;
  private final Memory<CachedNotes> answers = new Memory<>(200);
  private final Probes.Learnt learnt = new Probes.Learnt();
  private final AtomicInteger coldCalls = new AtomicInteger(COLD_CALLS);

  public Hints() {
    this(BUDGET);
  }

  Hints(Duration budget) {
    this.budget = budget;
  }

  /** The notes for a query that has run and gave this first page. Never fails. */
  public List<String> notes(Session session, Query query, List<List<Value>> rows, Deadline call) {
    if (length(query) > MAX_SQL_LENGTH || call.remaining().compareTo(BUDGET.multipliedBy(3)) < 0) {
      return List.of();
    }
    try {
      NoteCacheKey question =
          new NoteCacheKey(query, rows.isEmpty() ? 0 : Objects.hash(rows.size(), rows.getFirst()));
      CachedNotes answer =
          answers.recall(session, question).orElse(new CachedNotes(List.of(), MAX_TRIES));
      if (answer.triesLeft() > 0) {
        answer = examine(session, query, rows, call, answer.triesLeft() - 1);
        answers.keep(session, question, answer);
      }
      return answer.notes();
    } catch (Failure e) {
      return List.of();
    } catch (RuntimeException | StackOverflowError e) {
      LoggerFactory.getLogger(Hints.class).debug("A query could not be examined.", e);
      return List.of();
    }
  }

  private static long length(Query query) {
    return query.sql().length()
        + Stream.concat(query.positional().stream(), query.named().values().stream())
            .mapToLong(value -> value.asText().length())
            .sum();
  }

  private CachedNotes examine(
      Session session, Query query, List<List<Value>> rows, Deadline call, int triesLeft) {
    List<Token> tokens = query.single(session.dialect()).tokens();
    if (SimpleQueryCheck.is(session, query, tokens)) {
      return new CachedNotes(List.of(), 0);
    }
    boolean cold = coldCalls.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
    Duration longest = budget.multipliedBy(cold ? COLD_OVERRUN : OVERRUN);
    Deadline atLatest = new Deadline(call.share(2, longest));
    TimeBudget time = new TimeBudget(session, budget, atLatest);
    Optional<Shape> shape =
        session
            .within(atLatest.remaining(), () -> Shape.of(session, query, tokens, atLatest))
            .flatMap(Function.identity());
    if (cold) {
      time.restart(budget.multipliedBy(COLD_BUDGETS));
    }
    if (shape.isEmpty()) {
      return new CachedNotes(List.of(), atLatest.isOver() ? triesLeft : 0);
    }
    Markers markers = shape.get().markers();
    Probes probes = new Probes(session, markers, learnt, time);
    HintContext context =
        new HintContext(session.dialect(), markers, new Witnesses(probes, markers), rows);
    List<String> notes = notes(context, shape.get().sites(), time);
    return new CachedNotes(
        notes, (probes.isStarved() || time.isSpent()) && notes.size() < MAX_NOTES ? triesLeft : 0);
  }

  /**
   * What empties a result comes first. Such a condition is then set aside, as it would hide the
   * rest.
   */
  private static List<String> notes(HintContext context, List<Site> sites, TimeBudget time) {
    List<HintRule> rules =
        List.of(
            new NotInNullRule(context),
            new DateFunctionRule(context),
            new DateComparisonRule(context),
            new SpellingVariantRule(context),
            new NearMatchRule(context),
            site -> JoinFanOutRule.note(context, site),
            new NumbersAsTextRule(context));
    Map<String, String> notes = new LinkedHashMap<>();
    List<Term> faulty = new ArrayList<>();
    for (HintRule rule : rules) {
      for (int i = 0; i < sites.size() && notes.size() < MAX_NOTES && !time.isSpent(); i++) {
        Site site = sites.get(i);
        // A sum can be wrong in two ways at once; for a condition, one note is enough.
        if (!faulty.contains(site.term()) || site.term().spansRows()) {
          Site open =
              context.isBlank() ? site.without(guard -> guard.contains(faulty::contains)) : site;
          if (rule.note(open).orElse(null) instanceof HintContext.Note note) {
            notes.putIfAbsent(note.topic(), note.text());
            faulty.add(site.term());
          }
        }
      }
    }
    return List.copyOf(notes.values());
  }
}
