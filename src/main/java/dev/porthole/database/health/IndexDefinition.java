package dev.porthole.database.health;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.schema.Index;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.Names;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import java.util.ArrayList;
import java.util.List;

/**
 * What decides whether one index does another's work.
 *
 * @param table as a query spells it
 * @param label its name, or what it is where it has none
 * @param terms each part of its key, in a form that is equal for equal parts
 * @param rest its method, condition and included columns, likewise; empty for a plain B-tree
 * @param drop the statement that drops it; empty for one that a constraint needs
 */
public record IndexDefinition(
    String table, String label, List<String> terms, String rest, boolean unique, String drop) {

  /** A table's primary key and indexes, from their text. */
  public static List<IndexDefinition> of(Table table, Dialect dialect) {
    List<IndexDefinition> all = new ArrayList<>();
    if (!table.primaryKey().isEmpty()) {
      all.add(parse(table, "the primary key", dialect.list(table.primaryKey()), true, "", dialect));
    }
    for (Index index : table.indexes()) {
      String name = dialect.spell(index.name());
      all.add(
          parse(
              table,
              index.name().isEmpty() ? "UNIQUE " + index.definition() : name,
              index.definition(),
              index.unique(),
              index.ddl().isEmpty() ? "" : dialect.sql(Fragment.DROP_INDEX, name, table.sqlName()),
              dialect));
    }
    // A constraint's own collation is not in its text here, so such a one stands for no other.
    if (table.ddl().matches("(?is).*\\b(unique|key)\\s*\\([^)]*\\bcollate\\b.*")) {
      all.removeIf(index -> index.drop().isEmpty());
    }
    return all;
  }

  private static IndexDefinition parse(
      Table table, String label, String text, boolean unique, String drop, Dialect dialect) {
    List<Token> tokens = dialect.tokens(text);
    TokenCursor key = new TokenCursor(tokens, 0).find(at -> at.is("("));
    return new IndexDefinition(
        table.sqlName(),
        label,
        key.plus(1).items(_ -> false).stream().map(IndexDefinition::normalized).toList(),
        normalized(tokens.subList(0, key.index()))
            + normalized(tokens.subList(key.next().index(), tokens.size())),
        unique,
        drop);
  }

  private static String normalized(List<Token> tokens) {
    return tokens.stream()
        .filter(token -> !token.is("asc"))
        .map(token -> token.kind() == Token.Kind.STRING ? token.text() : Names.fold(token.name()))
        .collect(joining(" "));
  }

  /** Whether the other serves every look-up that this does, and enforces as much. */
  boolean isCoveredBy(IndexDefinition other) {
    if (!rest.equals(other.rest) || terms.size() > other.terms.size()) {
      return false;
    }
    return terms.equals(other.terms)
        ? other.unique || !unique
        : !unique && rest.isEmpty() && terms.equals(other.terms.subList(0, terms.size()));
  }
}
