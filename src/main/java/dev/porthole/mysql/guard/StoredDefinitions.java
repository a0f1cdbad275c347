package dev.porthole.mysql.guard;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.mysql.connection.MySqlConnection;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The views, routines and triggers that a statement could reach, judged by their names. Where the
 * account may read a definition, it is screened as the statement itself is.
 */
public final class StoredDefinitions {
  private static final int MAX_NAMES = 10_000;

  private static final String VIEWS_AND_ROUTINES =
      """
      SELECT json_array('view', table_schema, table_name, view_definition) FROM information_schema.views
      WHERE table_schema IN (%1$s) AND table_name IN (%2$s)
      UNION ALL SELECT json_array('routine', routine_schema, routine_name, routine_definition) FROM information_schema.routines
      WHERE routine_schema IN (%1$s) AND routine_name IN (%2$s)\
      """;

  private static final String TRIGGERS =
      """
       UNION ALL SELECT json_array('trigger', trigger_schema, trigger_name, action_statement) FROM information_schema.triggers
      WHERE event_object_schema IN (%1$s) AND event_object_table IN (%2$s)\
      """;

  /**
   * One of them.
   *
   * @param body empty where the account may not read it
   */
  public record StoredDefinition(String kind, String database, String name, List<Token> body) {}

  private final MySqlConnection connection;
  private final Set<List<String>> cleared = new HashSet<>();

  public StoredDefinitions(MySqlConnection connection) {
    this.connection = connection;
  }

  /** Throws if a read names a secret, or a definition that does more than read. */
  void checkRead(List<Token> tokens) {
    follow(tokens, connection.url().database(), true, cleared, new ArrayList<>());
  }

  /** The same for a write, which may change rows. It gives all that the tokens lead to. */
  public List<StoredDefinition> checkWrite(List<Token> tokens) {
    List<StoredDefinition> found = new ArrayList<>();
    follow(tokens, connection.url().database(), false, new HashSet<>(), found);
    return found;
  }

  private void follow(
      List<Token> tokens,
      String database,
      boolean reads,
      Set<List<String>> seen,
      List<StoredDefinition> found) {
    TokenScreen.secret(tokens, database)
        .ifPresent(
            what -> {
              throw Failure.blocked(what + " is not allowed.");
            });
    Set<List<String>> names = names(tokens, database);
    names.removeAll(seen);
    seen.addAll(names);
    try {
      for (List<Value> row : lookUp(VIEWS_AND_ROUTINES + (reads ? "" : TRIGGERS), names)) {
        JsonNode fields = JsonMapper.shared().readTree(row.getFirst().asText());
        StoredDefinition stored =
            new StoredDefinition(
                fields.get(0).asString(),
                fields.get(1).asString(),
                fields.get(2).asString(),
                Dialect.MYSQL.tokens(fields.get(3).asString("")));
        Optional<String> refusal =
            TokenScreen.refusal(stored.body(), reads)
                .or(() -> TokenScreen.secret(stored.body(), stored.database()));
        if (refusal.isPresent()) {
          throw Failure.blocked(
              "the %s %s uses %s and that is not allowed."
                  .formatted(stored.kind(), stored.name(), refusal.get()));
        }
        found.add(stored);
        follow(stored.body(), stored.database(), reads, seen, found);
      }
    } catch (RuntimeException e) {
      seen.removeAll(names);
      throw e;
    }
  }

  /** Each as its database and its own name. The catalog holds no name beyond three-byte UTF-8. */
  public static Set<List<String>> names(List<Token> tokens, String database) {
    Set<List<String>> names = new LinkedHashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean qualified = i > 1 && tokens.get(i - 1).is(".");
      if (token.kind() == Token.Kind.QUOTED_NAME
          || (token.kind() == Token.Kind.WORD
              && !token.text().matches("[\\d.]+|(?i:select|from|where)"))) {
        // In FROM .t, the dot follows no database.
        names.add(List.of(database, token.name()));
        names.add(List.of(qualified ? tokens.get(i - 2).name() : database, token.name()));
      }
    }
    names.removeIf(name -> !String.join("", name).matches("[\\x{1}-\\x{ffff}]{1,128}"));
    return names;
  }

  /** Runs SQL whose first and second argument are lists of databases and of names, in turn. */
  public List<List<Value>> lookUp(String sql, Set<List<String>> names) {
    if (names.size() > MAX_NAMES) {
      throw Failure.tooLarge("the SQL holds over 10,000 different names. Split it.");
    }
    List<String> databases = names.stream().map(List::getFirst).distinct().toList();
    List<String> own = names.stream().map(List::getLast).distinct().toList();
    List<String> values = new ArrayList<>();
    Pattern.compile("%([12])")
        .matcher(sql)
        .results()
        .forEach(list -> values.addAll(list.group(1).equals("1") ? databases : own));
    return names.isEmpty()
        ? List.of()
        : connection.select(
            sql.formatted(BoundSql.marks(databases.size()), BoundSql.marks(own.size())),
            values.toArray(String[]::new));
  }
}
