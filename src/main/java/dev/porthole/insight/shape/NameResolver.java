package dev.porthole.insight.shape;

import dev.porthole.database.Deadline;
import dev.porthole.database.Query;
import dev.porthole.database.Session;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import dev.porthole.sql.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.Fetch;
import net.sf.jsqlparser.statement.select.Limit;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.WithItem;

/** Resolves a statement's names against the catalog, and gives its blocks. */
final class NameResolver {
  private final Session session;
  private final Markers markers;
  private final Deadline time;
  private final Map<String, Relation.Content> stored = new HashMap<>();

  NameResolver(Session session, Markers markers, Deadline time) {
    this.session = session;
    this.markers = markers;
    this.time = time;
  }

  /** The catalog knows which words name columns; that is asked only if the parser stumbles. */
  Optional<Select> parse(List<Token> tokens, Query query) {
    Dialect dialect = session.dialect();
    return new SelectParser(tokens, query, markers, dialect, Set.of())
        .select(time)
        .or(
            () ->
                new SelectParser(tokens, query, markers, dialect, storedNames(tokens))
                    .select(time));
  }

  private Set<String> storedNames(List<Token> tokens) {
    Set<String> words = new HashSet<>();
    Set<String> names = new HashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).canBeName()) {
        String schema = i > 1 && tokens.get(i - 1).is(".") ? tokens.get(i - 2).name() + "." : "";
        words.addAll(List.of(tokens.get(i).name(), schema + tokens.get(i).name()));
      } else if (i > 0 && tokens.get(i).is(".")) {
        // What qualifies a name is an alias.
        names.add(tokens.get(i - 1).keyword());
      }
    }
    words.stream()
        .flatMap(word -> session.table(word).stream())
        .flatMap(table -> Stream.concat(Stream.of(table.name()), table.columnNames().stream()))
        .forEach(name -> names.add(Names.fold(name)));
    // A reserved word can have been a name only in quotes.
    names.removeIf(name -> !session.dialect().spell(name).equals(name));
    return names;
  }

  /** A block for each arm of a compound. VALUES has none. */
  List<Block> select(Select select, NameScope outer) {
    time.check();
    NameScope scope = outer.enter(new Block());
    if (select.getWithItemsList() != null) {
      boolean recursive =
          session.dialect().has(Trait.IMPLICIT_RECURSION)
              || select.getWithItemsList().stream().anyMatch(WithItem::isRecursive);
      select.getWithItemsList().forEach(item -> define(item, recursive, scope));
      select.setWithItemsList(null);
    }
    List<Block> blocks =
        switch (select) {
          case PlainSelect plain -> List.of(block(plain, scope));
          case ParenthesedSelect inner -> select(inner.getSelect(), scope);
          case SetOperationList arms ->
              arms.getSelects().stream().flatMap(arm -> select(arm, scope).stream()).toList();
          default -> List.of();
        };
    blocks.forEach(
        block -> block.thinned |= select.getLimit() != null || select.getFetch() != null);
    return blocks;
  }

  private void define(WithItem<?> item, boolean mayRecur, NameScope scope) {
    String name = item.getAliasName();
    List<String> columns =
        item.getWithItemList() == null
            ? List.of()
            : item.getWithItemList().stream().map(SelectItem::toString).toList();
    String self = markers.nest(name);
    var tables = scope.commonTables();
    if (mayRecur) {
      tables.put(markers.key(name), new Relation.Content(self, List.of(), null, List.of()));
    }
    List<Block> blocks = select(item.getSelect(), scope);
    String body = item.getSelect().toString();
    boolean recurs = blocks.stream().anyMatch(block -> block.from().contains(self));
    Relation.Content content = derived(body, blocks, columns.stream().map(markers::key).toList());
    String sql =
        recurs
            ? named("RECURSIVE ", name, columns, body)
            : columns.isEmpty() ? markers.nest(body) : named("", "porthole_rows", columns, body);
    List<Block> parts = recurs ? List.of() : content.blocks();
    tables.put(markers.key(name), new Relation.Content(sql, content.columns(), null, parts));
  }

  private String named(String mode, String name, List<String> columns, String body) {
    return markers.nest(
        "(WITH %s AS %s SELECT * FROM %s)"
            .formatted(
                mode + name + (columns.isEmpty() ? "" : "(" + String.join(", ", columns) + ")"),
                body,
                name));
  }

  /** The rows of some blocks, under their own column names except where others are given. */
  static Relation.Content derived(String sql, List<Block> blocks, List<String> renamed) {
    if (blocks.isEmpty() || blocks.stream().anyMatch(block -> block.open)) {
      return new Relation.Content(sql, renamed, null, List.of());
    }
    List<String> columns = new ArrayList<>(renamed);
    blocks.getFirst().outputs().stream()
        .skip(renamed.size())
        .forEach(output -> columns.add(output.name()));
    return new Relation.Content(sql, columns, null, blocks);
  }

  /** What a name that is no CTE stands for, if the catalog has it. */
  Optional<Relation.Content> stored(String schema, String name) {
    boolean usual =
        schema.isEmpty() || schema.equals(session.dialect().sql(Fragment.DEFAULT_SCHEMA));
    return (schema.isEmpty() ? Optional.<Table>empty() : session.table(schema + "." + name))
        .or(() -> usual ? session.table(name) : Optional.empty())
        .map(this::content);
  }

  private Relation.Content content(Table table) {
    Relation.Content content = stored.get(table.name());
    if (content == null) {
      List<String> columns = table.columnNames().stream().map(markers::catalogKey).toList();
      content =
          view(table, columns)
              .orElseGet(
                  () -> new Relation.Content(markers.table(table), columns, table, List.of()));
      stored.put(table.name(), content);
    }
    return content;
  }

  /** A query runs into the hazards of the views that it reads. */
  private Optional<Relation.Content> view(Table table, List<String> columns) {
    if (table.kind() != Table.Kind.VIEW
        || table.columns().stream().anyMatch(column -> column.masked())) {
      return Optional.empty();
    }
    List<Token> body =
        session.dialect().tokens(table.ddl()).stream()
            .dropWhile(token -> !token.is("as"))
            .skip(1)
            .toList();
    return parse(body, new Query("SELECT * FROM " + table.sqlName()))
        .map(
            select -> {
              List<Block> blocks = select(select, NameScope.outermost());
              List<String> names = table.columnNames().stream().map(markers::identifier).toList();
              return derived(
                  named("", "porthole_rows", names, "(" + select + ")"), blocks, columns);
            })
        .filter(
            content ->
                !content.blocks().isEmpty()
                    && content.blocks().getFirst().outputs().size() == columns.size());
  }

  private Block block(PlainSelect select, NameScope outer) {
    Block block = new Block();
    NameScope scope = outer.enter(block);
    ExpressionConverter terms = new ExpressionConverter(this, scope, markers);
    FromClause from = new FromClause(this, outer, terms);
    if (select.getFromItem() != null) {
      block.from = from.bind(select.getFromItem(), select.getJoins());
    }
    for (SelectItem<?> item : select.getSelectItems()) {
      if (item.getExpression() instanceof AllColumns all) {
        from.expand(
            all instanceof AllTableColumns some ? markers.key(some.getTable().getName()) : "");
      } else {
        String name =
            item.getAlias() != null
                ? item.getAlias().getName()
                : item.getExpression() instanceof Column column ? column.getColumnName() : "";
        block.outputs().add(new Block.Output(markers.key(name), terms.of(item.getExpression())));
      }
    }
    block.isSelected = true;
    block.distinct = select.getDistinct() != null;
    block.thinned = block.distinct || select.getQualify() != null;
    limit(block, select);
    if (select.getWhere() != null) {
      block.filters().addAll(terms.conditions(select.getWhere()));
    }
    if (select.getGroupBy() != null) {
      for (Expression key : select.getGroupBy().getGroupByExpressionList()) {
        if (Names.same(key.toString(), "all")) {
          block.outputs().stream()
              .map(Block.Output::term)
              .filter(term -> !term.spansRows())
              .forEach(block.groups()::add);
        } else {
          block.groups().add(terms.key(key, false));
        }
      }
    }
    if (select.getHaving() != null) {
      block.afterwards().add(terms.of(select.getHaving()));
    }
    for (OrderByElement order :
        Objects.requireNonNullElse(select.getOrderByElements(), List.<OrderByElement>of())) {
      Term key = terms.key(order.getExpression(), true);
      block
          .afterwards()
          .add(
              new Term.Call("ORDER BY " + key.sql(), order.isAsc() ? "asc" : "desc", List.of(key)));
      if (!(key instanceof Term.Constant)) {
        String nulls =
            order.getNullOrdering() == null
                ? ""
                : " " + order.getNullOrdering().name().replace('_', ' ');
        block.order.add(key.sql() + (order.isAsc() ? "" : " DESC") + nulls);
      }
    }
    return block;
  }

  /**
   * WITH TIES, DISTINCT ON, QUALIFY and GROUPING SETS choose rows in ways that a block does not
   * hold, so such a limit is not kept.
   */
  private static void limit(Block block, PlainSelect select) {
    Expression rows = null;
    Expression skipped = select.getOffset() == null ? null : select.getOffset().getOffset();
    if (select.getLimit() instanceof Limit limit) {
      rows = limit.getRowCount();
      skipped = skipped == null ? limit.getOffset() : skipped;
    } else if (select.getFetch() instanceof Fetch fetch
        && fetch.getFetchParameters().contains("ONLY")) {
      rows = fetch.getExpression();
    }
    if (rows instanceof LongValue count
        && (skipped == null || skipped instanceof LongValue)
        && select.getQualify() == null
        && (select.getGroupBy() == null || select.getGroupBy().getGroupingSets().isEmpty())
        && (!block.distinct || select.getDistinct().getOnSelectItems() == null)) {
      block.limit = count.getValue();
      block.offset = skipped instanceof LongValue number ? number.getValue() : 0;
    }
  }
}
