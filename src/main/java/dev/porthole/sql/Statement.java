package dev.porthole.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One statement of a text.
 *
 * @param source the whole text, which the tokens' positions refer to
 * @param tokens never empty, with no comments and no closing semicolon
 */
public record Statement(Dialect dialect, String source, List<Token> tokens) {
  /** What a statement does, judged by its verb. */
  public enum Kind {
    READ,
    ROW_CHANGE,
    SCHEMA_CHANGE,
    /** Transactions, settings, files and upkeep. */
    CONTROL,
    /** Not a statement in this dialect. */
    UNKNOWN
  }

  private static final Set<String> AFTER_WITH =
      Set.of("select", "values", "insert", "update", "delete", "replace", "merge");

  private static final Set<String> FROM_FIRST_VERBS =
      Set.of(
          "from",
          "describe",
          "desc",
          "summarize",
          "pivot",
          "unpivot",
          "pivot_wider",
          "pivot_longer");
  private static final Set<String> CONTROL =
      Set.of(
          """
          abort analyse analyze attach backup begin call checkpoint close cluster commit \
          copy deallocate declare detach discard do end execute export fetch grant import \
          install listen load \
          lock move notify prepare reassign refresh reindex release reset restore revoke rollback \
          savepoint security set start truncate unlisten vacuum\
          """
              .split(" ", -1));

  /** The statements of a text, without the empty ones. */
  public static List<Statement> split(String sql, Dialect dialect) {
    List<Token> tokens = dialect.tokens(sql);
    List<Statement> statements = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= tokens.size(); i++) {
      if (i == tokens.size()
          || (tokens.get(i).is(";") && !insideTrigger(tokens.subList(start, i), dialect))) {
        if (i > start) {
          statements.add(new Statement(dialect, sql, tokens.subList(start, i)));
        }
        start = i + 1;
      }
    }
    return statements;
  }

  /** A trigger's body holds semicolons; it ends at the END that follows one. */
  private static boolean insideTrigger(List<Token> tokens, Dialect dialect) {
    if (!dialect.has(Trait.TRIGGER_BODIES) || tokens.size() < 3) {
      return false;
    }
    int at = afterExplain(tokens);
    boolean temporary = Set.of("temp", "temporary").contains(keywordAt(tokens, at + 1));
    return keywordAt(tokens, at).equals("create")
        && keywordAt(tokens, at + (temporary ? 2 : 1)).equals("trigger")
        && !(tokens.getLast().is("end") && tokens.get(tokens.size() - 2).is(";"));
  }

  /** An offset into some SQL as an error gives it: {@code " (line 2, column 7)"}. */
  public static String where(String sql, int offset) {
    String before = sql.substring(0, offset);
    long line = before.chars().filter(c -> c == '\n').count() + 1;
    int column = before.codePointCount(before.lastIndexOf('\n') + 1, offset) + 1;
    return " (line " + line + ", column " + column + ")";
  }

  /** The statement's own text, from its first token to its last. */
  public String text() {
    return source.substring(tokens.getFirst().start(), tokens.getLast().end());
  }

  /** Whether the statement starts with EXPLAIN. */
  public boolean isExplain() {
    return tokens.getFirst().is("explain");
  }

  /** The statement without any EXPLAIN and its options. */
  public Statement explained() {
    return new Statement(dialect, source, tokens.subList(afterExplain(tokens), tokens.size()));
  }

  /** The verb that decides what happens, in lower case: the one after any EXPLAIN and WITH. */
  public String verb() {
    int at = afterExplain(tokens);
    if (!keywordAt(tokens, at).equals("with")) {
      return at < tokens.size() ? Names.fold(tokens.get(at).text()) : "";
    }
    List<String> beforeNames = List.of(",", "with", "recursive");
    TokenCursor verb =
        new TokenCursor(tokens, at + 1)
            .find(
                word ->
                    followsWith(word.keyword())
                        && beforeNames.stream().noneMatch(word.plus(-1)::is));
    return verb.keyword().isEmpty() ? "select" : verb.keyword();
  }

  private boolean followsWith(String word) {
    return AFTER_WITH.contains(word)
        || (dialect.has(Trait.FROM_FIRST_AND_DESCRIBE)
            && (FROM_FIRST_VERBS.contains(word) || word.equals("copy")));
  }

  public Kind kind() {
    String verb = verb();
    if (FROM_FIRST_VERBS.contains(verb) && dialect.has(Trait.FROM_FIRST_AND_DESCRIBE)) {
      return Kind.READ;
    }
    return switch (verb) {
      case "select", "values" -> Kind.READ;

      case "pragma" -> dialect.has(Trait.PRAGMAS) ? pragmaKind() : Kind.UNKNOWN;
      case "insert", "update", "delete", "replace", "merge" -> Kind.ROW_CHANGE;
      case "create", "alter", "drop", "comment" -> Kind.SCHEMA_CHANGE;
      default ->
          CONTROL.contains(verb)
              ? Kind.CONTROL
              : dialect.kindOf(describesTable() ? "describe" : verb);
    };
  }

  /** Where there is a DESCRIBE, EXPLAIN and a table's name can mean the same. */
  private boolean describesTable() {
    return isExplain() && (tokens.size() == 2 || (tokens.size() == 4 && tokens.get(2).is(".")));
  }

  /** The name of the pragma that a PRAGMA statement runs, in lower case. */
  public String pragma() {
    return Names.fold(tokens.get(pragmaIndex()).name());
  }

  private int pragmaIndex() {
    int name = afterExplain(tokens) + 1;
    return name + 1 < tokens.size() && tokens.get(name + 1).is(".") ? name + 2 : name;
  }

  private Kind pragmaKind() {
    int name = pragmaIndex();
    boolean reports =
        name < tokens.size()
            && Pragmas.onlyReports(tokens.get(name).name(), name + 1 < tokens.size());
    return reports ? Kind.READ : Kind.CONTROL;
  }

  /** The index of the first token after EXPLAIN and its options, or 0 without one. */
  private static int afterExplain(List<Token> tokens) {
    if (!tokens.getFirst().is("explain")) {
      return 0;
    }
    int at = 1;
    // The parentheses hold options, unless they hold the query itself.
    if (at + 1 < tokens.size()
        && tokens.get(at).is("(")
        && Stream.of("select", "with", "values", "table", "from", "(")
            .noneMatch(tokens.get(at + 1)::is)) {
      at = new TokenCursor(tokens, at).next().index();
    }
    while (Set.of(
            "query", "plan", "analyze", "analyse", "verbose", "extended", "partitions", "format")
        .contains(keywordAt(tokens, at))) {
      at += new TokenCursor(tokens, at + 1).is("=") ? 3 : 1;
    }
    return Math.min(at, tokens.size());
  }

  private static String keywordAt(List<Token> tokens, int index) {
    return new TokenCursor(tokens, index).keyword();
  }
}
