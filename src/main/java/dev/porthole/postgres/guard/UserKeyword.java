package dev.porthole.postgres.guard;

import static java.util.stream.Collectors.toSet;

import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.sql.Statement;
import dev.porthole.sql.TokenCursor;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A bare {@code user} is the role's name, even in FROM and beside a table or column so named. */
record UserKeyword(Statement statement, Supplier<List<Table>> tables) {
  /** What to say if the statement seems to mean a table or a column by it. */
  Optional<String> note() {
    List<TokenCursor> uses =
        IntStream.range(0, statement.tokens().size())
            .mapToObj(index -> new TokenCursor(statement.tokens(), index))
            .filter(at -> at.is("user") && !at.plus(-1).is(".") && !at.plus(-1).is("as"))
            .toList();
    if (uses.isEmpty()) {
      return Optional.empty();
    }
    if (uses.stream().anyMatch(UserKeyword::standsForTable)) {
      return Optional.of(
          "FROM user reads no table: it gives one row, the role's name."
              + tables.get().stream()
                  .filter(table -> Names.same(ownName(table), "user"))
                  .findFirst()
                  .map(table -> " For the table, write " + table.sqlName() + ".")
                  .orElse(" See list_tables."));
    }
    Set<String> words = statement.tokens().stream().map(Identifiers::of).collect(toSet());
    return tables.get().stream()
        .filter(table -> words.contains(ownName(table)))
        .flatMap(table -> table.column("user").stream())
        .findFirst()
        .map(
            column ->
                "A bare user is the role's name. For the column, write "
                    + Names.quote(column.name())
                    + ".");
  }

  private static boolean standsForTable(TokenCursor user) {
    TokenCursor before = user.plus(-1);
    Set<String> clauses = Set.of("select", "from", "where", "by", "having", "set", "returning");
    TokenCursor clause =
        before.is(",") ? before.findBackwards(at -> clauses.contains(at.keyword())) : before;
    return clause.is("join") || (clause.is("from") && !clause.plus(-1).is("distinct"));
  }

  private static String ownName(Table table) {
    return Dialect.POSTGRES.tokens(table.sqlName()).getLast().name();
  }
}
