package dev.porthole.sqlite.write;

import dev.porthole.sql.Names;
import dev.porthole.sqlite.catalog.Catalog;
import dev.porthole.sqlite.ffi.Access;
import dev.porthole.sqlite.guard.ReadRules;
import dev.porthole.sqlite.guard.Rules;
import java.util.Optional;
import java.util.Set;

/** Allows changing the main database's own tables, and refuses what it does not know. */
final class WriteRules implements Rules {
  /** Other modules may read or write files. */
  private static final Set<String> MODULES =
      Set.of("fts3", "fts4", "fts4aux", "fts5", "fts5vocab", "rtree", "rtree_i32", "geopoly");

  private final ReadRules reading = new ReadRules();
  private final Catalog catalog;
  private final boolean schemaChange;
  private final boolean modulesAtWork;

  /**
   * Rules for one statement.
   *
   * @param schemaChange whether it is a CREATE, ALTER or DROP, and that is switched on
   * @param modulesAtWork whether virtual tables are opening or running. Their own statements come
   *     to the authorizer just as the user's do, so the user's is judged once with this off.
   */
  WriteRules(Catalog catalog, boolean schemaChange, boolean modulesAtWork) {
    this.catalog = catalog;
    this.schemaChange = schemaChange;
    this.modulesAtWork = modulesAtWork;
  }

  @Override
  public Optional<String> refusal(Access access) {
    return switch (access.action()) {
      case SELECT, RECURSIVE, READ, FUNCTION, PRAGMA -> reading.refusal(access);
      case INSERT, UPDATE, DELETE -> ofRows(access);
      case CREATE_TABLE, CREATE_VIEW, DROP_TABLE, DROP_VIEW, DROP_VTABLE ->
          ofSchema(access.schema(), access.first());
      case CREATE_INDEX, CREATE_TRIGGER, DROP_INDEX, DROP_TRIGGER ->
          ofSchema(access.schema(), access.detail());
      // CREATE INDEX asks this before it fills the index.
      case REINDEX -> ofSchema(access.schema(), "");
      case ALTER_TABLE -> ofSchema(access.first(), access.detail());
      case CREATE_VTABLE ->
          MODULES.contains(Names.fold(access.detail()))
              ? ofSchema(access.schema(), access.first())
              : Optional.of(
                  "a virtual table cannot use " + access.detail() + ". Use fts5, fts4 or rtree.");
      case CREATE_TEMP_INDEX,
          CREATE_TEMP_TABLE,
          CREATE_TEMP_TRIGGER,
          CREATE_TEMP_VIEW,
          DROP_TEMP_INDEX,
          DROP_TEMP_TABLE,
          DROP_TEMP_TRIGGER,
          DROP_TEMP_VIEW ->
          temporary();
      case UNKNOWN, TRANSACTION, SAVEPOINT, ATTACH, DETACH, ANALYZE ->
          Optional.of(access.action() + " is not allowed. Send one INSERT, UPDATE or DELETE.");
    };
  }

  private Optional<String> ofRows(Access access) {
    String table = Names.fold(access.first());
    if (table.startsWith("sqlite_")) {
      // SQLite updates its own tables with ordinary statements, and refuses a user's on the schema.
      boolean bookkeeping =
          schemaChange
              && access.via().isEmpty()
              && table.matches("sqlite_(master|temp_master|sequence|stat\\d)");
      boolean opensModule =
          modulesAtWork && access.action() == Access.Action.UPDATE && table.equals("sqlite_master");
      return bookkeeping || opensModule
          ? Optional.empty()
          : Optional.of(
              access.first()
                  + " is SQLite's own table, and cannot be written"
                  + (access.via().isEmpty() ? "." : ", even by the trigger " + access.via() + "."));
    }
    return access.schema().equals("main") ? ofShadow(access.first()) : temporary();
  }

  private Optional<String> ofSchema(String schema, String table) {
    if (!schemaChange) {
      return Optional.of(
          "changing the schema needs --allow-schema-changes, and a statement of its own.");
    }
    return schema.equals("main") ? ofShadow(table) : temporary();
  }

  private Optional<String> ofShadow(String table) {
    return modulesAtWork || !catalog.isShadow(table)
        ? Optional.empty()
        : Optional.of(
            table + " holds a virtual table's inner data. Change the virtual table itself.");
  }

  private static Optional<String> temporary() {
    return Optional.of(
        "a temporary object would be gone after this call. Use WITH, or the :memory: database.");
  }
}
