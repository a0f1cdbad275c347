package dev.porthole.tools.read;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.Failure;
import dev.porthole.database.Query;
import dev.porthole.database.Value;
import dev.porthole.render.Format;
import dev.porthole.sql.Names;
import dev.porthole.tools.call.Answer;
import dev.porthole.tools.call.Arguments;
import dev.porthole.tools.call.Call;
import dev.porthole.tools.call.Definition;
import dev.porthole.tools.call.Parameter;
import dev.porthole.tools.call.Tool;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs a saved query with typed, bound values. */
public record SavedQueryTool(SavedQuery saved, Pager pager) implements Tool {
  @Override
  public Definition definition() {
    List<Parameter> parameters = new ArrayList<>();
    for (var input : saved.inputs()) {
      Parameter parameter =
          Parameter.placeholder(input.name(), Names.fold(input.type().name()), input.description());
      parameters.add(input.usual() == null ? parameter.required() : parameter);
    }
    Stream.of(Parameter.LIMIT, Parameter.OFFSET)
        .filter(parameter -> !isInput(parameter.name()))
        .forEach(parameters::add);
    return new Definition(
        saved.name(), saved.description(), Definition.Effect.READS, true, List.copyOf(parameters));
  }

  @Override
  public Answer run(Call call) {
    call.choose(saved.database());
    call.trace().sql(saved.sql());
    Arguments arguments = call.arguments();
    Map<String, Value> values = new HashMap<>();
    saved.inputs().forEach(input -> values.put(input.name(), value(arguments, input)));
    return pager.page(
        call,
        new Query(saved.sql(), List.of(), values),
        Format.MARKDOWN,
        ExecuteQuery.DEFAULT_ROWS);
  }

  private boolean isInput(String name) {
    return saved.inputs().stream().anyMatch(input -> input.name().equals(name));
  }

  private static Value value(Arguments arguments, SavedQuery.Input input) {
    String name = input.name();
    if (!arguments.has(name)) {
      return requireNonNull(input.usual());
    }
    return switch (input.type()) {
      case STRING -> new Value.Text(arguments.text(name));
      case NUMBER -> new Value.Decimal(arguments.number(name).toString());
      case BOOLEAN -> new Value.Bool(arguments.flag(name));
      case INTEGER -> {
        long number = arguments.integer(name, Long.MIN_VALUE).orElseThrow();
        if (arguments.number(name).compareTo(BigDecimal.valueOf(number)) != 0) {
          throw Failure.invalidArgument(name + " must fit in 64 bits.");
        }
        yield new Value.Int(number);
      }
    };
  }
}
