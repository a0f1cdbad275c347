package dev.porthole.database.support;

import dev.porthole.database.Session;
import dev.porthole.database.schema.Table;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.Names;
import dev.porthole.text.Wording;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What to say of a name that an engine does not know. The tables are read only when needed. */
public record NameAdvice(
    Dialect dialect, Supplier<List<Table>> tables, Predicate<Table> isMentioned) {
  public List<String> tableNames() {
    return tables.get().stream().map(Table::sqlName).toList();
  }

  /** The columns of the tables that the statement names, as a query would spell them. */
  public List<String> columns() {
    return tables.get().stream()
        .filter(isMentioned)
        .flatMap(table -> table.columnNames().stream())
        .distinct()
        .map(dialect::spell)
        .toList();
  }

  /** The tables that have this column: all of them, or those that the statement names. */
  public List<String> owners(String column, boolean onlyMentioned) {
    return tables.get().stream()
        .filter(
            table ->
                (!onlyMentioned || isMentioned.test(table)) && table.column(column).isPresent())
        .map(Table::sqlName)
        .toList();
  }

  public String listTables() {
    return Wording.listing(" Tables: ", tableNames(), " See list_tables.");
  }

  public String listColumns() {
    return Wording.listing(" Columns: ", columns(), " See inspect_schema.");
  }

  public String listOwners(String column, String otherwise) {
    return Wording.listing(" A column of that name is in ", owners(column, false), otherwise);
  }

  /** What to say of a name that is among those of {@link Session#ungranted}, in any schema. */
  public static Optional<String> ungranted(String wanted, List<String> ungranted) {
    return ungranted.stream()
        .filter(
            name -> Names.same(name, wanted) || Names.fold(name).endsWith("." + Names.fold(wanted)))
        .findFirst()
        .map(
            name ->
                name
                    + " exists, but is not granted to this role. The owner can GRANT SELECT on it,"
                    + " and USAGE on its schema.");
  }
}
