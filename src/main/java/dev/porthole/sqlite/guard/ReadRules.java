package dev.porthole.sqlite.guard;

import dev.porthole.sql.Names;
import dev.porthole.sql.Pragmas;
import dev.porthole.sqlite.ffi.Access;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Allows reading and refuses everything else, including what it does not know. */
public final class ReadRules implements Rules {
  /** These load code, write, or reach outside the database. Not every build has all of them. */
  private static final Set<String> FUNCTIONS =
      Set.of(
          "load_extension",
          "fts3_tokenizer",
          "optimize",
          "icu_load_collation",
          "sqlite_log",
          "readfile",
          "writefile",
          "edit");

  /** These show raw pages, other statements or other files. */
  private static final Set<String> TABLES =
      Set.of(
          "sqlite_dbpage",
          "sqlite_dbdata",
          "sqlite_dbptr",
          "sqlite_stmt",
          "sqlite_memstat",
          "pragma_optimize");

  @Override
  public Optional<String> refusal(Access access) {
    return switch (access.action()) {
      case SELECT, RECURSIVE -> Optional.empty();
      case READ ->
          unless(
              !TABLES.contains(Names.fold(access.first())), access, "the table ", access.first());
      case FUNCTION ->
          unless(
              !FUNCTIONS.contains(Names.fold(access.detail())),
              access,
              "the function ",
              access.detail());
      case PRAGMA ->
          unless(
              Pragmas.onlyReports(access.first(), access.second() != null),
              access,
              "this use of PRAGMA ",
              access.first());
      case INSERT, UPDATE, DELETE ->
          unless(isModuleStartUp(access), access, "changing ", access.first());
      case UNKNOWN,
          CREATE_INDEX,
          CREATE_TABLE,
          CREATE_TEMP_INDEX,
          CREATE_TEMP_TABLE,
          CREATE_TEMP_TRIGGER,
          CREATE_TEMP_VIEW,
          CREATE_TRIGGER,
          CREATE_VIEW,
          DROP_INDEX,
          DROP_TABLE,
          DROP_TEMP_INDEX,
          DROP_TEMP_TABLE,
          DROP_TEMP_TRIGGER,
          DROP_TEMP_VIEW,
          DROP_TRIGGER,
          DROP_VIEW,
          TRANSACTION,
          ATTACH,
          DETACH,
          ALTER_TABLE,
          REINDEX,
          ANALYZE,
          CREATE_VTABLE,
          DROP_VTABLE,
          SAVEPOINT ->
          unless(false, access, "", access.action().name().replace('_', ' '));
    };
  }

  /**
   * Opening a virtual table compiles, and never runs, an UPDATE of the schema table; an R-Tree also
   * compiles its own writes. A user's statement that did the same fails sqlite3_stmt_readonly.
   */
  private static boolean isModuleStartUp(Access access) {
    String table = Names.fold(access.first());
    return (access.action() == Access.Action.UPDATE && table.equals("sqlite_master"))
        || Stream.of("_node", "_rowid", "_parent").anyMatch(table::endsWith);
  }

  private static Optional<String> unless(boolean allowed, Access access, String what, String name) {
    return allowed
        ? Optional.empty()
        : Optional.of(
            what
                + name
                + (access.via().isEmpty() ? "" : " (in " + access.via() + ")")
                + " is not allowed: it does more than read the data. Leave it out.");
  }
}
