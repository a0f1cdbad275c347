package dev.porthole.sqlite.write;

import static java.util.stream.Collectors.joining;

import dev.porthole.sql.Names;
import dev.porthole.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** SQLite's way to say what other databases' writes say. Ask only about a syntax error. */
final class WriteSyntaxHints {
  /** Matched against a statement's keywords and punctuation, in which a quoted token is a ?. */
  private record SyntaxHint(String pattern, String advice) {}

  private static final List<SyntaxHint> HABITS =
      List.of(
          new SyntaxHint(
              "^merge | on duplicate key ",
              "Write INSERT ... ON CONFLICT (key) DO UPDATE SET a = excluded.a. A SELECT before ON"
                  + " CONFLICT needs a WHERE, if only WHERE true."),
          new SyntaxHint(
              "^comment on ", "SQLite stores no comments but those within a table's definition."),
          new SyntaxHint("^insert ignore ", "Write INSERT OR IGNORE."),
          new SyntaxHint("^insert .*[(,] default [,)]", "Leave a column out to get its default."),
          new SyntaxHint("^update (\\S+ ){1,4}join ", "Write UPDATE a SET ... FROM b WHERE ..."),
          new SyntaxHint(
              "^update (\\S+ ){1,5}set \\S+ \\. ", "Name a column after SET without its table."),
          new SyntaxHint(
              "^delete (\\S+ from |from (\\S+ ){1,3}(using|join) )",
              "Write DELETE FROM a WHERE EXISTS (SELECT ... FROM b ...)."),
          new SyntaxHint(
              "^create .* auto_increment ", "Write INTEGER PRIMARY KEY, which numbers its rows."),
          new SyntaxHint(
              "^alter table (\\S+ ){1,3}(alter|modify|change|add"
                  + " (constraint|primary|foreign|unique)) ",
              "This SQLite cannot alter that. Create a new table, copy the rows, drop the old one"
                  + " and rename. The drop runs the ON DELETE actions of tables that refer to"
                  + " it."));

  private WriteSyntaxHints() {}

  static Optional<String> advice(Statement statement) {
    String shape =
        statement.tokens().stream()
            .map(token -> token.text().matches("\\w+|\\p{Punct}") ? Names.fold(token.text()) : "?")
            .collect(joining(" ", "", " "));
    return HABITS.stream()
        .filter(habit -> Pattern.compile(habit.pattern()).matcher(shape).find())
        .map(SyntaxHint::advice)
        .findFirst();
  }
}
