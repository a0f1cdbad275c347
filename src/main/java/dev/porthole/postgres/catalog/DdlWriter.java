package dev.porthole.postgres.catalog;

import dev.porthole.sql.Dialect;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Writes CREATE statements, which PostgreSQL does not keep. A type or schema is written once. */
final class DdlWriter {
  private final Set<String> written = new HashSet<>();

  /** The statements for one table or view, with no closing semicolon. */
  String of(CatalogEntry entry) {
    List<String> statements = new ArrayList<>();
    Stream.concat(
            Stream.of(
                entry.onPath()
                    ? ""
                    : "CREATE SCHEMA IF NOT EXISTS " + Dialect.POSTGRES.spell(entry.schema())),
            entry.columns().stream().filter(_ -> entry.query().isEmpty()).map(DdlWriter::type))
        .filter(statement -> !statement.isEmpty() && written.add(statement))
        .forEach(statements::add);
    statements.add(
        (entry.comment().isEmpty() ? "" : comment(entry.comment()) + "\n") + create(entry));
    for (CatalogEntry.Partition partition : entry.partitions()) {
      statements.add(
          "CREATE TABLE %s PARTITION OF %s %s"
              .formatted(partition.name(), entry.sqlName(), partition.bound()));
    }
    entry.constraints().stream()
        .filter(constraint -> !constraint.partition().isEmpty())
        .map(
            constraint ->
                "ALTER TABLE " + constraint.partition() + " ADD " + constraint.definition())
        .forEach(statements::add);
    return String.join(";\n", statements);
  }

  private static String type(CatalogEntry.Attribute column) {
    if (!column.domain().isEmpty()) {
      return "CREATE DOMAIN " + column.type() + " AS " + column.domain();
    }
    return column.labels().isEmpty()
        ? ""
        : "CREATE TYPE " + column.type().replace("[]", "") + " AS " + column.enumeration();
  }

  private static String create(CatalogEntry entry) {
    String head = "CREATE " + entry.tableKind().name().replace('_', ' ') + " " + entry.sqlName();
    if (!entry.query().isEmpty()) {
      return head + " AS\n" + entry.query().replaceFirst(";$", "");
    }
    List<String> items =
        Stream.concat(
                entry.columns().stream().map(DdlWriter::column),
                entry.constraints().stream()
                    .filter(constraint -> constraint.partition().isEmpty())
                    .map(CatalogEntry.Constraint::definition))
            .toList();
    StringBuilder text = new StringBuilder(head).append(" (\n");
    for (int i = 0; i < items.size(); i++) {
      String words = i < entry.columns().size() ? entry.columns().get(i).comment() : "";
      text.append("  ").append(items.get(i)).append(i + 1 < items.size() ? "," : "");
      text.append(words.isEmpty() ? "" : " " + comment(words)).append('\n');
    }
    return text.append(") ").append(entry.storage()).toString().stripTrailing();
  }

  private static String column(CatalogEntry.Attribute column) {
    StringJoiner text =
        new StringJoiner(" ").add(Dialect.POSTGRES.spell(column.name())).add(column.type());
    column.clauses().forEach(text::add);
    return text
        + (column.notNull() ? " NOT NULL" : "")
        + (column.defaultValue().isEmpty() ? "" : " DEFAULT " + column.defaultValue());
  }

  private static String comment(String words) {
    return "-- " + words.replaceAll("\\R", " ");
  }
}
