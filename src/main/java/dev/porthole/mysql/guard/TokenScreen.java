package dev.porthole.mysql.guard;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Failure;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Statement;
import dev.porthole.sql.Token;
import dev.porthole.sql.TokenCursor;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Refuses what a read-only transaction lets through: files, locks, settings and password hashes.
 */
public final class TokenScreen {
  private static final Pattern FUNCTIONS =
      Pattern.compile(
          """
          load_file|des_(en|de)crypt|(get|release)_lock|release_all_locks|service_\\w+_locks|sys_(exec|eval|set|get)|http_\\w+\
          |(group_replication|asynchronous_connection_failover|keyring|audit_log|audit_api|version_tokens|spider|mysql_firewall)_\\w+\
          """);

  /** The tables of the schema mysql that hold passwords, their hashes or the SQL that set them. */
  private static final Set<String> SECRETS =
      Set.of(
          "user",
          "global_priv",
          "password_history",
          "servers",
          "slave_master_info",
          "general_log",
          "slow_log",
          "column_stats");

  /** In performance_schema, they keep other sessions' SQL, with any password in it. */
  private static final Pattern STATEMENT_LOGS =
      Pattern.compile("events_statements_(current|history|history_long)");

  /** Not GRANTS or CREATE USER, which give a password's hash, nor the logs. */
  private static final Pattern SHOWN =
      Pattern.compile(
          """
          show( extended| full| global| session| storage| all)* (tables|table|columns|fields|index|indexes|keys|databases|schemas\
          |variables|status|engines?|processlist|triggers|events|collation|charset|character|plugins|open|(function|procedure|replicas?|slaves?) status\
          |create (table|view|function|procedure|trigger|event|database|schema|sequence))( .*)?\
          """);

  private static final Pattern CREATED =
      Pattern.compile(
          "(create|alter|drop)( or replace| unique| fulltext| spatial| online| algorithm = \\w+|"
              + " sql security invoker)* (table|index|view|sequence)( .*)?");

  /** Options that make a table of another file, server or table. */
  private static final Pattern STORAGE =
      Pattern.compile(
          ".* ((data|index) directory|tablespace|(connection|union) =|engine(?! (="
              + " )?(innodb|myisam|aria|memory)\\b) =|engine"
              + " (connect|federatedx?|merge|mrg_myisam|spider|csv|blackhole|archive|example|s3|sphinx|oqgraph|ndb\\w*))("
              + " .*)?");

  private static final Set<String> CHANGES = Set.of("insert", "update", "delete", "replace");

  private TokenScreen() {}

  /** Throws unless an assistant's statement stays within the data and its schema. */
  public static void check(Statement statement) {
    requirePlainSpelling(statement);
    List<Token> tokens = statement.tokens();
    String words =
        tokens.stream().map(TokenScreen::name).collect(joining(" ")).replaceAll("\\R", " ");
    boolean reads = statement.kind() == Statement.Kind.READ;
    if (statement.verb().equals("show") && !SHOWN.matcher(words).matches()) {
      throw Failure.blocked(
          "this SHOW is not allowed: only those about tables, routines, settings and status are.");
    }
    // The screens would look its names up in the wrong database.
    if (words.matches("(explain|desc|describe) (.* )?for (schema|database|connection) .*")) {
      throw Failure.blocked(
          "EXPLAIN FOR is not allowed. Send the statement, with the database's name before each"
              + " table's.");
    }
    if (statement.kind() == Statement.Kind.SCHEMA_CHANGE
        && (!CREATED.matcher(words).matches() || STORAGE.matcher(words).matches())) {
      throw Failure.blocked(
          "only tables, indexes, views and sequences can be created, altered or dropped, with no"
              + " DEFINER, TEMPORARY, directory or external engine. Accounts, routines, triggers"
              + " and events are the owner's to change.");
    }
    for (int i = 0; i < tokens.size(); i++) {
      // Only a dot that touches it makes it a column's name.
      boolean qualified =
          i > 0 && tokens.get(i - 1).is(".") && tokens.get(i - 1).end() == tokens.get(i).start();
      if (tokens.get(i).is("into") && !qualified && (reads || i > 3)) {
        throw Failure.blocked(
            "SELECT INTO writes a file or a variable. Leave it out; export_query makes files.");
      }
    }
    refusal(tokens, reads)
        .ifPresent(
            what -> {
              throw Failure.blocked(what + " is not allowed. Leave it out.");
            });
  }

  /** What a statement, or a stored definition that it uses, does beyond its due. */
  static Optional<String> refusal(List<Token> tokens, boolean reads) {
    boolean sets = tokens.stream().anyMatch(token -> token.is("set"));
    for (int i = 0; i < tokens.size(); i++) {
      TokenCursor at = new TokenCursor(tokens, i);
      String name = name(tokens.get(i));
      String next = at.plus(1).keyword();
      if (at.plus(1).is("(") && FUNCTIONS.matcher(name).matches()) {
        return Optional.of(name + "(), which reaches files, locks or the server's state,");
      }
      if (at.is("into") && (next.equals("outfile") || next.equals("dumpfile"))) {
        return Optional.of("INTO " + next.toUpperCase(Locale.ROOT) + ", which writes a file,");
      }
      if (reads
          && ((at.is("for") && next.matches("share|update"))
              || (at.is("lock") && next.equals("in")))) {
        return Optional.of("a locking read, which holds other sessions up,");
      }
      if (reads && CHANGES.contains(at.keyword()) && !at.plus(1).is("(") && !at.plus(-1).is(".")) {
        return Optional.of(name.toUpperCase(Locale.ROOT) + ", which changes data,");
      }
      if (reads
          && ((at.keyword().matches("nextval|setval") && at.plus(1).is("("))
              || (at.is("next") && next.equals("value") && at.plus(2).is("for")))) {
        return Optional.of("advancing a sequence");
      }
      if ((sets && setsServer(at)) || (at.is("kill") && !at.plus(-1).is("."))) {
        return Optional.of("changing a setting or another session");
      }
    }
    return Optional.empty();
  }

  /** As a stored routine can. */
  private static boolean setsServer(TokenCursor at) {
    String word = at.keyword();
    boolean assigned = at.plus(1).is("=") || at.plus(1).is(":");
    boolean inSet =
        at.plus(-1).is("set")
            || (at.plus(-1).is(",")
                && (assigned || Stream.of("=", ":", ".").anyMatch(at.plus(2)::is)));
    return inSet
        && (word.startsWith("@@")
            || (word.matches("global|persist(_only)?|session|names|password")
                && !assigned
                && !at.plus(1).is(".")));
  }

  /** The table of secrets that tokens name, where a bare name is in the given database. */
  static Optional<String> secret(List<Token> tokens, String database) {
    Optional<String> log =
        tokens.stream()
            .map(TokenScreen::name)
            .filter(STATEMENT_LOGS.asMatchPredicate())
            .findFirst();
    if (log.isPresent()) {
      return Optional.of(log.get() + ", whose statements can hold passwords,");
    }
    boolean inMysql = fold(database).equals("mysql");
    return IntStream.range(0, tokens.size())
        .filter(
            i -> SECRETS.contains(name(tokens.get(i))) && !new TokenCursor(tokens, i + 1).is("("))
        .filter(
            i ->
                inMysql
                    || (i > 1
                        && tokens.get(i - 1).is(".")
                        && name(tokens.get(i - 2)).equals("mysql")))
        .mapToObj(i -> "mysql." + name(tokens.get(i)) + ", which holds passwords or their hashes,")
        .findFirst();
  }

  /** Refuses spellings that the server could read otherwise than the lexer does. */
  private static void requirePlainSpelling(Statement statement) {
    Token last = null;
    for (Token token : Dialect.MYSQL.tokensAndComments(statement.source())) {
      if (token.kind() == Token.Kind.COMMENT && token.text().matches("(?is)/\\*(m?!|\\+).*")) {
        throw Failure.blocked(
            "a comment that starts /*!, /*M! or /*+ is code to the server. Leave it out.");
      }
      boolean joined =
          last != null
              && last.end() == token.start()
              && last.kind() == Token.Kind.WORD
              && token.kind() == Token.Kind.WORD;
      if (token.is("\\") || (joined && !token.text().startsWith("@"))) {
        throw Failure.blocked(
            "the server could read the SQL in two ways"
                + Statement.where(statement.source(), token.start())
                + ". Put a space after a number, backticks around a name that starts with a digit,"
                + " and no \\ outside a string.");
      }
      last = token;
    }
  }

  private static String name(Token token) {
    return fold(token.name());
  }

  /** The server compares some names without regard to case or accents. */
  private static String fold(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFKD)
        .replaceAll("\\p{M}", "")
        .toUpperCase(Locale.ROOT)
        .toLowerCase(Locale.ROOT);
  }
}
