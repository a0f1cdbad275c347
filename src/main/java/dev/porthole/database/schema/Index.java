package dev.porthole.database.schema;

import java.util.List;

/**
 * An index or a UNIQUE constraint. The primary key is not one of them.
 *
 * @param name empty for a constraint that has none
 * @param columns the plain columns that it starts with, up to the first expression
 * @param definition what follows the table's name in its statement: {@code (a, b DESC) WHERE ...}
 * @param ddl its CREATE statement; empty for a constraint
 */
public record Index(
    String name,
    boolean unique,
    boolean partial,
    List<String> columns,
    String definition,
    String ddl) {}
