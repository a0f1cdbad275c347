package dev.porthole.database.source;

import static java.util.stream.Collectors.joining;

import dev.porthole.database.Database;
import dev.porthole.database.Failure;
import dev.porthole.database.Session;
import dev.porthole.database.schema.Table;
import dev.porthole.database.support.NameAdvice;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Fragment;
import dev.porthole.sql.NearNames;
import dev.porthole.sql.Token;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A database as a call knows it.
 *
 * @param file where it is stored, if that is a file
 */
public record Source(String name, @Nullable Path file, Database database, OwnersWords words) {
  private static final int LISTED_TABLES = 20;

  /** The name that a file's database goes by unless the owner gives it another. */
  public static String stem(String path) {
    return path.equals(Sources.MEMORY) || path.equals(Sources.DUCKDB)
        ? path.replace(":", "")
        : plainName(
            new File(path)
                .getName()
                .replaceFirst("(?i)(?<=.)(?:\\.(?:[ct]sv|\\w*json\\w*)(?=\\.gz$))?\\.[^.]*$", ""));
  }

  /** Text with an underscore for whatever a database's name cannot hold. */
  public static String plainName(String text) {
    return text.replaceAll("[^\\p{L}\\d_-]", "_");
  }

  /** What a query calls it once attached. One that was chosen by path has the path as its name. */
  public String schemaName() {
    return name.equals(plainName(name)) ? name : stem(name);
  }

  /** Every table and view, with the owner's descriptions. */
  public List<Table> tables(Session session) {
    return session.tables().stream().map(words::describe).toList();
  }

  /** The table that an argument names, quoted or not. Fails with near names. */
  public Table table(Session session, String wanted) {
    return session
        .table(wanted)
        .or(() -> session.table(unquoted(wanted, session.dialect())))
        .map(words::describe)
        .orElseThrow(() -> missing(session, wanted));
  }

  private static String unquoted(String wanted, Dialect dialect) {
    List<Token> tokens = dialect.tokens(wanted);
    boolean qualified =
        tokens.size() == 3
            && tokens.get(0).is(dialect.sql(Fragment.DEFAULT_SCHEMA))
            && tokens.get(1).is(".");
    return tokens.stream().skip(qualified ? 2 : 0).map(Token::name).collect(joining());
  }

  private Failure missing(Session session, String wanted) {
    Optional<String> denied =
        NameAdvice.ungranted(unquoted(wanted, session.dialect()), session.ungranted());
    if (denied.isPresent()) {
      return Failure.blocked(denied.get());
    }
    List<String> names = session.tables().stream().map(Table::name).toList();
    String advice = NearNames.suggestion(wanted, names);
    if (advice.isEmpty()) {
      advice =
          names.isEmpty() || names.size() > LISTED_TABLES
              ? " See list_tables."
              : " It has " + String.join(", ", names) + ".";
    }
    return Failure.notFound(
        "database " + name + " has no table or view \"" + wanted + "\"." + advice);
  }
}
