package dev.porthole.mysql.guard;

import dev.porthole.database.Failure;
import dev.porthole.database.Value;
import dev.porthole.mysql.connection.MySqlConnection;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The views, routines and triggers that a statement could reach, judged by their names. Where the
 * account may read a definition, it is screened as the statement itself is.
 */
public final class StoredDefinitions {
  private static final int MAX_NAMES = 10_000;

  /** Stands between the two parts of a name that could be a routine's. */
  private static final String CALLED = "(";

  private static final String VIEWS_AND_ROUTINES =
      """
      SELECT json_array('view', table_schema, table_name, view_definition) FROM information_schema.views
      WHERE table_schema IN (%1$s) AND table_name IN (%2$s)
      UNION ALL SELECT json_array(lower(routine_type), routine_schema, routine_name, routine_definition) FROM information_schema.routines
      WHERE routine_schema IN (%1$s) AND routine_name IN (%3$s)\
      """;

  private static final String TRIGGERS =
      """
       UNION ALL SELECT json_array('trigger', trigger_schema, trigger_name, action_statement, event_manipulation) FROM information_schema.triggers
      WHERE event_object_schema IN (%1$s) AND event_object_table IN (%2$s)\
      """;

  /**
   * One of them.
   *
   * @param body empty where the account may not read it
   */
  public record StoredDefinition(
      String kind, String database, String name, List<Token> body, boolean oracleMode) {}

  private final MySqlConnection connection;
  private final Set<List<String>> cleared = new HashSet<>();

  public StoredDefinitions(MySqlConnection connection) {
    this.connection = connection;
  }

  /** Throws if a read names a secret, or a definition that does more than read. */
  void checkRead(List<Token> tokens) {
    follow(statement(tokens), true, cleared, new ArrayList<>());
  }

  /** The same for any step of a change. It gives all that the tokens lead to. */
  public List<StoredDefinition> checkStep(List<Token> tokens, boolean reads) {
    List<StoredDefinition> found = new ArrayList<>();
    follow(statement(tokens), reads, new HashSet<>(), found);
    return found;
  }

  private void follow(
      StoredDefinition user, boolean reads, Set<List<String>> seen, List<StoredDefinition> found) {
    TokenScreen.secret(user.body(), user.database())
        .ifPresent(
            what -> {
              throw Failure.blocked(what + " is not allowed.");
            });
    Set<List<String>> names = names(user.body(), user.database(), user.oracleMode());
    names.removeAll(seen);
    // A write can come to a table again, and fire other triggers.
    seen.addAll(reads ? names : Set.of());
    try {
      for (List<Value> row : lookUp(VIEWS_AND_ROUTINES + (reads ? "" : TRIGGERS), names)) {
        JsonNode fields = JsonMapper.shared().readTree(row.getFirst().asText());
        if (fields.has(4) && !mayFire(user, fields.get(4).asString())) {
          continue;
        }
        StoredDefinition stored = read(fields);
        Optional<String> refusal =
            TokenScreen.refusal(stored.body(), reads)
                .or(() -> TokenScreen.secret(stored.body(), stored.database()));
        if (refusal.isPresent()) {
          throw Failure.blocked(
              "the %s %s uses %s and that is not allowed."
                  .formatted(stored.kind(), stored.name(), refusal.get()));
        }
        if (!found.contains(stored)) {
          found.add(stored);
          follow(stored, reads, seen, found);
        }
      }
    } catch (RuntimeException e) {
      seen.removeAll(names);
      throw e;
    }
  }

  private static boolean mayFire(StoredDefinition user, String event) {
    return user.kind().equals("view")
        || user.body().stream().anyMatch(token -> token.is(event) || token.is("replace"));
  }

  private StoredDefinition statement(List<Token> tokens) {
    return new StoredDefinition("statement", connection.url().database(), "", tokens, false);
  }

  /** MySQL's catalog gives the strings of a routine or trigger without their escapes. */
  private StoredDefinition read(JsonNode fields) {
    String kind = fields.get(0).asString();
    String database = fields.get(1).asString();
    String name = fields.get(2).asString();
    List<Token> body = Dialect.MYSQL.tokens(fields.get(3).asString(""));
    if (body.isEmpty() || kind.equals("view")) {
      return new StoredDefinition(kind, database, name, body, false);
    }
    List<Value> created =
        connection
            .select(
                "SHOW CREATE %s %s.%s"
                    .formatted(kind, Dialect.MYSQL.quote(database), Dialect.MYSQL.quote(name)))
            .getFirst();
    String mode = created.get(1).asText();
    String text = created.get(2).asText();
    body =
        Dialect.MYSQL
            .tokens(mode.contains("NO_BACKSLASH_ESCAPES") ? text.replace('\\', ' ') : text)
            .stream()
            .dropWhile(token -> kind.equals("trigger") && !token.is("each"))
            .map(
                token ->
                    mode.contains("ANSI_QUOTES") && token.text().startsWith("\"")
                        ? new Token(Token.Kind.QUOTED_NAME, token.text(), token.start())
                        : token)
            .toList();
    return new StoredDefinition(kind, database, name, body, mode.contains("ORACLE"));
  }

  /** Each as its database and its own name. The catalog holds no name beyond three-byte UTF-8. */
  public static Set<List<String>> names(List<Token> tokens, String database) {
    return names(tokens, database, false);
  }

  /** In MariaDB's Oracle mode, any name may be a call. */
  private static Set<List<String>> names(List<Token> tokens, String database, boolean oracleMode) {
    Set<List<String>> names = new LinkedHashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean qualified = i > 1 && tokens.get(i - 1).is(".");
      if (token.kind() == Token.Kind.QUOTED_NAME
          || (token.kind() == Token.Kind.WORD
              && !token.text().matches("[\\d.]+|(?i:select|from|where)"))) {
        // In FROM .t, the dot follows no database.
        boolean called =
            oracleMode
                || new TokenCursor(tokens, i + 1).is("(")
                || new TokenCursor(tokens, i - (qualified ? 3 : 1)).is("call");
        for (String in : List.of(database, qualified ? tokens.get(i - 2).name() : database)) {
          names.add(called ? List.of(in, CALLED, token.name()) : List.of(in, token.name()));
        }
      }
    }
    names.removeIf(name -> !String.join("", name).matches("[\\x{1}-\\x{ffff}]{1,129}"));
    return names;
  }

  /**
   * Runs SQL whose three arguments are lists: of databases, of names, and of names that are called.
   */
  public List<List<Value>> lookUp(String sql, Set<List<String>> names) {
    if (names.size() > MAX_NAMES) {
      throw Failure.tooLarge("the SQL holds over 10,000 different names. Split it.");
    }
    List<String> databases = names.stream().map(List::getFirst).distinct().toList();
    List<List<String>> lists =
        List.of(
            databases,
            names.stream().map(List::getLast).distinct().toList(),
            Stream.concat(
                    Stream.of(CALLED),
                    names.stream().filter(name -> name.size() == 3).map(List::getLast))
                .distinct()
                .toList());
    return names.isEmpty()
        ? List.of()
        : connection.select(
            sql.formatted(lists.stream().map(list -> BoundSql.marks(list.size())).toArray()),
            Pattern.compile("%([123])")
                .matcher(sql)
                .results()
                .flatMap(list -> lists.get(Integer.parseInt(list.group(1)) - 1).stream())
                .toArray(String[]::new));
  }
}
