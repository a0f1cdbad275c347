package dev.porthole.insight.shape;

import dev.porthole.database.Deadline;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.schema.Column;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Token;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.sf.jsqlparser.parser.TokenMgrException;

/** Every call and operator that has a part in a query's result, with the rows that it works on. */
public final class Shape {
  private static final int MAX_SITES = 2_000;

  private final Markers markers;
  private final List<Site> sites = new ArrayList<>();
  private final Set<Block> entered = new HashSet<>();
  private final Set<Term> visited = Collections.newSetFromMap(new IdentityHashMap<>());

  private Shape(Markers markers) {
    this.markers = markers;
  }

  /** Empty for a statement that cannot be parsed in the time. */
  public static Optional<Shape> of(
      Session session, Query query, List<Token> tokens, Deadline time) {
    Shape shape = new Shape(new Markers(session.dialect()));
    NameResolver binder = new NameResolver(session, shape.markers, time);
    try {
      return binder
          .parse(tokens, query)
          .map(
              select -> {
                List<Block> arms = binder.select(select, NameScope.outermost());
                for (Block arm : arms) {
                  arm.use = arms.size() == 1 ? Block.Use.RESULT : Block.Use.RESULT_ARM;
                  shape.result(arm);
                }
                return shape;
              });
    } catch (TokenMgrException e) {
      return Optional.empty();
    }
  }

  /**
   * Waits at most so long for the parser's classes, and says whether they are there. Loading them
   * cannot be interrupted, so a call with little time leaves that to another thread.
   */
  public static boolean loadParser(Duration wait) {
    try {
      return ParserLoading.THREAD.join(wait);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static final class ParserLoading {
    static final Thread THREAD =
        Thread.ofPlatform().name("porthole-parser").daemon().start(SelectParser::parseExample);
  }

  public Markers markers() {
    return markers;
  }

  /** Each block is there too, and a key of GROUP BY as a call named {@code group}. */
  public List<Site> sites() {
    return sites;
  }

  /** The calls that take this very term as an argument. */
  public Stream<Term> callersOf(Term term) {
    return sites.stream()
        .map(Site::term)
        .filter(call -> call.parts().stream().anyMatch(part -> part.equals(term)));
  }

  /** Whether any clause of the query, or of a view in it, names or selects a stored column. */
  public boolean reads(Table table, Column column) {
    return entered.stream()
        .flatMap(Block::terms)
        .flatMap(term -> term.sources().stream())
        .anyMatch(
            origin ->
                origin.column().name().equals(column.name())
                    && origin.table().name().equals(table.name()));
  }

  private void result(Block block) {
    enter(block);
    block.outputs().forEach(output -> visit(Site.in(block, output.term())));
  }

  /** The outputs of a view or a CTE are visited only if something uses them. */
  private void enter(Block block) {
    if (!entered.add(block)) {
      return;
    }
    sites.add(Site.of(block));
    new Site(block, new Term.Call("", "and", block.filters()), List.of(), block.from())
        .parts()
        .forEach(this::visit);
    for (Block.Link link : block.links()) {
      if (!link.marker().isEmpty()) {
        // With the condition gone, a test for rows that found no partner would hide them all.
        String from = block.fromWithout(link);
        Site site = new Site(block, link.condition(), block.filters(), from);
        visit(site.without(guard -> guard.is("is null")));
      }
    }
    for (Term key : block.groups()) {
      visit(Site.in(block, new Term.Call("GROUP BY " + key.sql(), "group", List.of(key))));
    }
    block.afterwards().forEach(term -> visit(Site.in(block, term)));
    block.relations().forEach(relation -> relation.blocks().forEach(this::enter));
  }

  private void visit(Site site) {
    if (sites.size() >= MAX_SITES || !visited.add(site.term())) {
      return;
    }
    switch (site.term()) {
      case Term.Constant _ -> {}
      case Term.Subquery subquery -> subquery.blocks().forEach(this::result);
      case Term.Field field -> {
        List<Term> definitions = field.relation().definitions(field.name());
        for (int i = 0; i < definitions.size(); i++) {
          visit(Site.in(field.relation().blocks().get(i), definitions.get(i)));
        }
      }
      case Term.Call call -> {
        sites.add(site);
        List<Site> parts = site.parts();
        // Whoever tests for NULL or a pattern, or has another way to fall back on, expects odd
        // values.
        boolean tests = call.is("is null", "is not null", "typeof", "rlike", "not rlike");
        Predicate<Term> derived =
            part -> part instanceof Term.Call && !part.fields().isEmpty() && !part.spansRows();
        boolean fallsBack =
            call.is("coalesce", "ifnull") && call.arguments().stream().filter(derived).count() > 1;
        if (!tests && !fallsBack) {
          parts.forEach(this::visit);
        }
      }
    }
  }
}
