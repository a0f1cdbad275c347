package dev.porthole.database.schema;

import java.util.List;

/**
 * A declared reference to another table.
 *
 * @param table the parent's {@link Table#name}
 * @param targets the parent's columns, pair by pair; empty where the parent has no key to refer to
 * @param actions such as {@code ON DELETE CASCADE}, or empty
 */
public record ForeignKey(
    List<String> columns, String table, List<String> targets, String actions) {}
