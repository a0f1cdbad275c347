package dev.porthole.insight.shape;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.LateralSubSelect;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.TableFunction;
import org.jspecify.annotations.Nullable;

/** Gives a block its relations and the conditions that join them. */
final class FromClause {
  private final NameResolver binder;
  private final NameScope outer;
  private final ExpressionConverter terms;
  private final Markers markers;
  private final Block block;

  /** The right-hand columns of USING and NATURAL, which {@code *} leaves out. */
  private final List<Term.Field> merged = new ArrayList<>();

  FromClause(NameResolver binder, NameScope outer, ExpressionConverter terms) {
    this.binder = binder;
    this.outer = outer;
    this.terms = terms;
    markers = terms.markers();
    block = terms.scope().block();
  }

  /** Binds an item and those joined to it, and gives their SQL. */
  String bind(FromItem first, @Nullable List<Join> given) {
    List<Join> joins = given == null ? List.of() : given;
    add(first);
    for (Join join : joins) {
      List<Relation> left = List.copyOf(block.relations());
      add(join.getFromItem());
      Relation right = block.relations().get(left.size());
      if (join.isLeft() || join.isFull()) {
        block.optional.addAll(block.relations().subList(left.size(), block.relations().size()));
      }
      if (join.isRight() || join.isFull()) {
        block.optional.addAll(left);
      }
      List<String> shared =
          join.isNatural()
              ? right.columns()
              : join.getUsingColumns().stream()
                  .map(column -> markers.key(column.getColumnName()))
                  .toList();
      for (String name : shared) {
        left.stream()
            .filter(relation -> relation.columns().contains(name))
            .findFirst()
            .ifPresent(other -> equate(other.field(name, markers), right.field(name, markers)));
      }
    }
    // SQLite lets ON name a table further right, so all of them are known by now.
    StringBuilder sql = new StringBuilder(first.toString());
    for (Join join : joins) {
      join.setOnExpressions(join.getOnExpressions().stream().map(this::link).toList());
      sql.append(join.isSimple() ? ", " : " ").append(join);
    }
    return sql.toString();
  }

  /** Adds the outputs of {@code *}, or of {@code alias.*}. */
  void expand(String qualifier) {
    for (Relation relation : block.relations()) {
      if (qualifier.isEmpty() || markers.key(relation.alias()).equals(qualifier)) {
        block.open |= relation.columns().isEmpty();
        for (String name : relation.columns()) {
          Term.Field field = relation.field(name, markers);
          if (!qualifier.isEmpty() || merged.stream().noneMatch(field::isSameAs)) {
            block.outputs().add(new Block.Output(name, field));
          }
        }
      }
    }
  }

  private void equate(Term.Field left, Term.Field right) {
    merged.add(right);
    block
        .links()
        .add(
            new Block.Link(
                new Term.Call(left.sql() + " = " + right.sql(), "=", List.of(left, right)), ""));
  }

  /** Each condition gets a marker, so that the join can be run without it. */
  private Expression link(Expression on) {
    StringJoiner all = new StringJoiner(" AND ");
    for (Term condition : terms.conditions(on)) {
      String marker = markers.nest("(" + condition.sql() + ")");
      block.links().add(new Block.Link(condition, marker));
      all.add(marker);
    }
    return new Column(all.toString());
  }

  private void add(FromItem item) {
    Relation.Content unknown = new Relation.Content("", List.of(), null, List.of());
    switch (item) {
      case ParenthesedFromItem group when group.getAlias() == null ->
          bind(group.getFromItem(), group.getJoins());
      case Table table -> {
        String written = table.getName();
        String schema = table.getSchemaName() == null ? "" : markers.key(table.getSchemaName());
        Optional<Relation.Content> content =
            outer
                .commonTable(markers.key(written))
                .filter(_ -> schema.isEmpty())
                .or(() -> binder.stored(schema, markers.key(written)));
        if (table.getAlias() == null) {
          table.setAlias(new Alias(written));
        }
        content.ifPresent(
            found -> {
              table.setSchemaName(null);
              table.setName(found.sql());
            });
        add(item, content.orElse(unknown), written);
      }
      case ParenthesedSelect select -> {
        List<Block> blocks =
            binder.select(select, select instanceof LateralSubSelect ? terms.scope() : outer);
        List<Alias.AliasColumn> renamed =
            select.getAlias() == null || select.getAlias().getAliasColumns() == null
                ? List.of()
                : select.getAlias().getAliasColumns();
        add(
            item,
            NameResolver.derived(
                "", blocks, renamed.stream().map(column -> markers.key(column.name)).toList()),
            select.getAlias() == null ? "a subquery" : select.getAlias().getName());
      }
      case TableFunction function -> {
        terms.of(function.getFunction());
        if (function.getAlias() == null) {
          function.setAlias(new Alias(function.getFunction().getMultipartName().getLast()));
        }
        add(item, unknown, function.getFunction().getName());
      }
      default -> add(item, unknown, "a subquery");
    }
  }

  private void add(FromItem item, Relation.Content content, String name) {
    block
        .relations()
        .add(
            new Relation(
                content,
                markers.restore(name),
                item.getAlias() == null ? "" : item.getAlias().getName(),
                item.toString()));
  }
}
