package dev.porthole.tools.output;

import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads from a query whether the numbers in its last column can be added up. */
final class MeasureAggregate {
  private static final Pattern SUMS = Pattern.compile("sum|count|total");
  private static final Pattern AGGREGATES =
      Pattern.compile("sum|count|total|avg|median|percentile_cont|min|max");

  private MeasureAggregate() {}

  /** Empty where the query does not tell. */
  static Optional<Boolean> isAverage(List<Token> tokens) {
    List<List<Token>> outer = items(new TokenCursor(tokens, 0).find(at -> at.is("select")));
    if (outer.isEmpty()) {
      return Optional.empty();
    }
    List<Token> measure = outer.getLast();
    // Else the column of a CTE or subquery that it names.
    Stream<List<Token>> inner =
        TokenCursor.each(tokens)
            .filter(at -> at.is("select"))
            .map(MeasureAggregate::items)
            .filter(list -> !list.isEmpty())
            .toList()
            .reversed()
            .stream()
            .flatMap(
                list ->
                    measure.getLast().is("*")
                        ? Stream.of(list.getLast())
                        : list.stream()
                            .filter(
                                item ->
                                    measure.stream()
                                        .anyMatch(
                                            token ->
                                                token.canBeName()
                                                    && Names.same(
                                                        token.name(), item.getLast().name()))));
    return Stream.concat(Stream.of(measure), inner)
        .filter(item -> TokenCursor.each(item).anyMatch(MeasureAggregate::isAggregate))
        .findFirst()
        .flatMap(MeasureAggregate::judge);
  }

  private static Optional<Boolean> judge(List<Token> item) {
    if (TokenCursor.each(item)
        .filter(MeasureAggregate::isAggregate)
        .limit(1)
        .noneMatch(at -> SUMS.matcher(at.keyword()).matches())) {
      return Optional.of(true);
    }
    List<TokenCursor> divisor =
        TokenCursor.each(item)
            .dropWhile(at -> !at.is("/") || at.plus(1).keyword().matches("[\\d.]+"))
            .toList();
    // Shares of one total add up.
    if (divisor.isEmpty() || divisor.stream().anyMatch(at -> at.is("over") || at.is("select"))) {
      return Optional.of(false);
    }
    return Optional.of(true).filter(_ -> divisor.stream().anyMatch(MeasureAggregate::isAggregate));
  }

  private static boolean isAggregate(TokenCursor at) {
    return AGGREGATES.matcher(at.keyword()).matches() && at.plus(1).is("(");
  }

  private static List<List<Token>> items(TokenCursor select) {
    return select.plus(1).items(at -> at.is("from"));
  }
}
