package dev.porthole.insight.shape;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Value;
import dev.porthole.sql.Names;
import dev.porthole.sql.Trait;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.AnyComparisonExpression;
import net.sf.jsqlparser.expression.ArrayConstructor;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.CollateExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExpressionVisitorAdapter;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/**
 * Turns the parser's expressions into terms. Binding rewrites names in the parser's tree, so an
 * expression's text is taken only after its parts have been turned.
 */
record ExpressionConverter(NameResolver binder, NameScope scope, Markers markers) {
  Term of(Expression expression) {
    return switch (expression) {
      case Column column -> scope.resolve(column, markers);
      case StringValue text ->
          markers
              .value(text.toString())
              .<Term>map(value -> new Term.Constant(text.toString(), value))
              .orElseGet(() -> call(text, "", List.of()));
      case LongValue number when number.getStringValue().length() < 19 ->
          new Term.Constant(number.toString(), new Value.Int(number.getValue()));
      case DoubleValue number ->
          new Term.Constant(number.toString(), new Value.Real(number.getValue()));
      case NullValue _ -> new Term.Constant("NULL", Value.Null.NULL);
      case ExpressionList<?> list ->
          list.size() == 1 ? of(list.getFirst()) : call(list, "list", all(list));
      case ArrayConstructor array -> call(array, "list", all(array.getExpressions()));
      case Select select -> subquery(select);
      case ExistsExpression exists -> exists(exists);
      case AnyComparisonExpression any ->
          call(any, Names.fold(any.getAnyType().name()), List.of(subquery(any.getSelect())));
      case InExpression in ->
          membership(in, in.isNot(), of(in.getLeftExpression()), of(in.getRightExpression()));
      case Between range ->
          call(
              range,
              range.isNot() ? "not between" : "between",
              all(
                  List.of(
                      range.getLeftExpression(),
                      range.getBetweenExpressionStart(),
                      range.getBetweenExpressionEnd())));
      case LikeExpression like when like.getEscape() != null -> call(like, "", sides(like));
      case LikeExpression like ->
          call(
              like,
              (like.isNot() ? "not " : "") + Names.fold(like.getLikeKeyWord().name()),
              sides(like));
      case IsDistinctExpression test -> call(test, test.isNot() ? "=" : "<>", sides(test));
      case BinaryExpression binary -> binary(binary);
      case SignedExpression signed when signed.getSign() == '-' ->
          call(signed, "-", List.of(of(signed.getExpression())));
      case NotExpression not -> negation(not);
      case IsNullExpression test ->
          call(
              test,
              test.isNot() || test.isUseNotNull() ? "is not null" : "is null",
              List.of(of(test.getLeftExpression())));
      case CaseExpression choice -> choice(choice);
      case CastExpression cast -> wrapped(cast, "cast " + kind(cast), of(cast.getLeftExpression()));
      case CollateExpression collate ->
          wrapped(collate, "collate", of(collate.getLeftExpression()));
      case TrimFunction trim -> {
        List<Term> parts = all(Arrays.asList(trim.getExpression(), trim.getFromExpression()));
        yield call(trim, "trim", trim.isUsingFromKeyword() ? parts.reversed() : parts);
      }
      case AnalyticExpression window -> window(window);
      case Function function -> function(function);
      default -> call(expression, "", within(expression));
    };
  }

  /** The conditions that an expression joins with AND. */
  List<Term> conditions(Expression expression) {
    Term term = of(expression);
    return term.is("and") ? List.copyOf(term.parts()) : List.of(term);
  }

  /** A key of GROUP BY or ORDER BY, which may be an output's number. */
  Term key(Expression expression, boolean outputsFirst) {
    List<Block.Output> outputs = scope.block().outputs();
    if (expression instanceof LongValue number
        && !scope.block().open
        && number.getValue() <= outputs.size()) {
      return outputs.get((int) number.getValue() - 1).term();
    }
    return outputsFirst && expression instanceof Column column && column.getTable() == null
        ? scope.output(markers.key(column.getColumnName())).orElseGet(() -> of(expression))
        : of(expression);
  }

  private Term subquery(Select select) {
    List<Block> blocks = binder.select(select, scope);
    return new Term.Subquery(
        select instanceof ParenthesedSelect ? select.toString() : "(" + select + ")", blocks);
  }

  private Term exists(ExistsExpression exists) {
    Term tested = of(exists.getRightExpression());
    if (tested instanceof Term.Subquery subquery) {
      subquery.blocks().forEach(block -> block.use = Block.Use.EXISTS);
    }
    return call(exists, exists.isNot() ? "not" : "exists", List.of(tested));
  }

  private Term binary(BinaryExpression binary) {
    String name = Names.fold(binary.getStringExpression()).replace("!=", "<>");
    List<Term> sides = sides(binary);
    if (name.equals("and") || name.equals("or")) {
      return call(
          binary,
          name,
          sides.stream()
              .<Term>flatMap(side -> side.is(name) ? side.parts().stream() : Stream.of(side))
              .toList());
    }
    if (sides.getFirst().is("||") && Markers.isArrow(sides.getFirst().parts().getLast().sql())) {
      return call(
          binary, "json_extract", List.of(sides.getFirst().parts().getFirst(), sides.getLast()));
    }
    boolean listed =
        (name.equals("=") && sides.getLast().is("any"))
            || (name.equals("<>") && sides.getLast().is("all"));
    return listed
        ? membership(
            binary, name.equals("<>"), sides.getFirst(), sides.getLast().parts().getFirst())
        : call(binary, name, sides);
  }

  private Term membership(Expression whole, boolean negated, Term sought, Term among) {
    List<Term> arguments = new ArrayList<>(List.of(sought));
    arguments.addAll(among.is("list") ? among.parts() : List.of(among));
    return call(whole, negated ? "not in" : "in", arguments);
  }

  private Term negation(NotExpression not) {
    Term inner = of(not.getExpression());
    return inner.is("in")
        ? call(not, "not in", List.copyOf(inner.parts()))
        : call(not, "not", List.of(inner));
  }

  private Term choice(CaseExpression choice) {
    Term subject = choice.getSwitchExpression() == null ? null : of(choice.getSwitchExpression());
    List<Term> arguments = new ArrayList<>();
    for (WhenClause when : choice.getWhenClauses()) {
      Term test = of(when.getWhenExpression());
      arguments.add(
          subject == null
              ? test
              : new Term.Call(
                  "(" + subject.sql() + ") = (" + test.sql() + ")", "=", List.of(subject, test)));
      arguments.add(of(when.getThenExpression()));
    }
    arguments.addAll(all(Collections.singletonList(choice.getElseExpression())));
    return call(choice, "case", arguments);
  }

  /** A constant stays one under a collation, and under a cast that leaves it text. */
  private Term wrapped(Expression whole, String name, Term inner) {
    boolean toNumber =
        name.equals("cast number")
            || (name.equals("cast time") && markers.dialect().has(Trait.TEXT_DATE_FUNCTIONS));
    return inner instanceof Term.Constant(String _, Value.Text text) && !toNumber
        ? new Term.Constant(whole.toString(), text)
        : call(whole, name, List.of(inner));
  }

  private static String kind(CastExpression cast) {
    String type = Names.fold(cast.getColDataType().getDataType());
    if (type.matches("date|time.*|datetime")) {
      return "time";
    }
    return type.matches(".*(char|text|clob).*")
        ? "text"
        : type.matches(".*(int(?!erval)|real|floa|doub|num|dec).*") ? "number" : "other";
  }

  private Term function(Function function) {
    String name = Names.fold(function.getMultipartName().getLast());
    List<Term> arguments =
        function.getParameters() == null
            ? within(function.getNamedParameters())
            : all(function.getParameters());
    if (function.isDistinct()) {
      arguments = List.of(new Term.Call(arguments.getFirst().sql(), "distinct", arguments));
    }
    return call(function, name.equals("iif") || name.equals("if") ? "case" : name, arguments);
  }

  private Term window(AnalyticExpression window) {
    List<Term> arguments = all(Collections.singletonList(window.getExpression()));
    String name = Names.fold(window.getName());
    Term term =
        new Term.Call(
            name + "(" + arguments.stream().map(Term::sql).collect(joining()) + ")",
            name,
            window.isDistinct() ? List.of(call(window, "distinct", arguments)) : arguments);
    if (window.getFilterExpression() != null) {
      term = call(window, "filter", List.of(of(window.getFilterExpression()), term));
    }
    return window.getType() == AnalyticType.FILTER_ONLY
        ? term
        : call(window, "over", List.of(term));
  }

  /** The outermost columns, functions and subqueries in an expression of no interest itself. */
  private List<Term> within(@Nullable Expression expression) {
    List<Term> found = new ArrayList<>();
    if (expression != null) {
      expression.accept(
          new ExpressionVisitorAdapter<Boolean>() {
            @Override
            public <S> Boolean visit(Column column, S context) {
              return found.add(of(column));
            }

            @Override
            public <S> Boolean visit(Function function, S context) {
              return found.add(of(function));
            }

            @Override
            public <S> Boolean visit(Select select, S context) {
              return found.add(of(select));
            }

            @Override
            public <S> Boolean visit(ParenthesedSelect select, S context) {
              return found.add(of(select));
            }
          },
          "");
    }
    return found;
  }

  private List<Term> sides(BinaryExpression binary) {
    return List.of(of(binary.getLeftExpression()), of(binary.getRightExpression()));
  }

  private List<Term> all(List<? extends @Nullable Expression> expressions) {
    List<Term> terms = new ArrayList<>();
    for (Expression expression : expressions) {
      if (expression != null) {
        terms.add(of(expression));
      }
    }
    return terms;
  }

  private static Term call(Expression whole, String name, List<Term> arguments) {
    return new Term.Call(whole.toString(), name, arguments);
  }
}
