package dev.porthole.sqlite.policy.definition;

import static java.util.stream.Collectors.toSet;

import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Everything in some SQL that could be a name, folded. What the SQL uses is among them, which makes
 * this a safe guess wherever guessing too much only protects more.
 */
public record Mentions(Set<String> words) {
  public static final List<String> ROWID = List.of("rowid", "_rowid_", "oid");

  /** Stands for the keyword, which a string or a quoted name of the same letters is not. */
  private static final String NATURAL = "natural join";

  public static Mentions in(String sql) {
    return of(Dialect.SQLITE.tokens(sql).stream());
  }

  public static Mentions of(Stream<Token> tokens) {
    return new Mentions(
        tokens
            .filter(token -> token.canBeName() || token.is("*"))
            .flatMap(
                token ->
                    token.is("natural")
                        ? Stream.of(token.name(), NATURAL)
                        : Stream.of(token.name()))
            .map(Names::fold)
            .collect(toSet()));
  }

  public Mentions and(Collection<String> names) {
    return new Mentions(
        Stream.concat(words.stream(), names.stream().map(Names::fold)).collect(toSet()));
  }

  public boolean has(String name) {
    return words.contains(Names.fold(name));
  }

  public boolean hasAny(Collection<String> names) {
    return names.stream().anyMatch(this::has);
  }

  /** A natural join compares columns without naming them, and without asking the authorizer. */
  public boolean joinsNaturally() {
    return has(NATURAL);
  }
}
