package dev.porthole.cli;

import dev.porthole.config.ConfigException;
import dev.porthole.config.DatabaseSettings;
import dev.porthole.config.Settings;
import dev.porthole.config.Target;
import dev.porthole.database.Database;
import dev.porthole.database.Deadline;
import dev.porthole.database.Failure;
import dev.porthole.database.Session;
import dev.porthole.database.schema.Table;
import dev.porthole.policy.Policy;
import dev.porthole.policy.Wildcard;
import dev.porthole.sql.NearNames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A misspelt rule protects nothing, so it stops the server. Where a database cannot be read at the
 * start, its rules are checked before the first call that can read it.
 */
final class RuleCheck {
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final String DEMO = "demo";

  /** Rules, and the databases in which they should match. */
  private record Group(Policy policy, List<String> databases) {}

  private final Settings settings;
  private final Function<@Nullable Target, Database> opener;
  private final List<Group> groups = new ArrayList<>();
  private final Map<String, List<Table>> stored = new ConcurrentHashMap<>();
  private volatile boolean settled;

  /** The opener gives a database with nothing hidden, and the demo for null. */
  RuleCheck(Settings settings, Function<@Nullable Target, Database> opener) {
    this.settings = settings;
    this.opener = opener;
    List<String> names = settings.databases().stream().map(each -> each.target().name()).toList();
    groups.add(new Group(settings.policy(), names.isEmpty() ? List.of(DEMO) : names));
    settings
        .databases()
        .forEach(each -> groups.add(new Group(each.policy(), List.of(each.target().name()))));
    groups.removeIf(group -> group.policy().isEmpty());
  }

  void atStart() {
    for (Target target : ruled().toList()) {
      if (target.isPostgres()) {
        throw new ConfigException(
            "hide, mask and only rules work on SQLite alone, and "
                + target.name()
                + " is PostgreSQL. There, GRANT the role SELECT on just the tables and columns it"
                + " may see. Beside a SQLite database, put the rules in its own section of the"
                + " configuration file.");
      }
    }
    if (settings.databases().isEmpty() && !groups.isEmpty()) {
      read(DEMO, null);
    }
    mistake(_ -> true)
        .ifPresent(
            mistake -> {
              throw new ConfigException(mistake);
            });
  }

  void beforeCallOn(Predicate<Target> isSame) {
    if (!settled) {
      mistake(isSame)
          .ifPresent(
              _ -> {
                // The assistant must not learn the names that the owner is told.
                throw Failure.blocked(
                    "a rule of the access policy matches nothing. The owner can see which with"
                        + " porthole --check.");
              });
    }
  }

  /** A database's tables with nothing hidden, if it has rules and could be read. */
  Optional<List<Table>> stored(String database) {
    return Optional.ofNullable(stored.get(database));
  }

  /** The patterns that match nothing, now that all their databases have been read. */
  List<String> idlePatterns() {
    return groups.stream()
        .filter(this::isRead)
        .flatMap(group -> group.policy().unmatched(columns(group)).stream())
        .toList();
  }

  private Optional<String> mistake(Predicate<Target> toRead) {
    ruled()
        .filter(target -> !stored.containsKey(target.name()) && toRead.test(target))
        .forEach(target -> read(target.name(), target));
    Optional<String> mistake = groups.stream().flatMap(this::mistakes).findFirst();
    settled = mistake.isEmpty() && groups.stream().allMatch(this::isRead);
    return mistake;
  }

  private Stream<String> mistakes(Group group) {
    Map<String, List<String>> tables = columns(group);
    List<String> names = new ArrayList<>(tables.keySet());
    tables.forEach((table, columns) -> columns.forEach(column -> names.add(table + "." + column)));
    // What follows = is no part of a name, but a misspelt =hash.
    return group.policy().unmatched(tables).stream()
        .filter(pattern -> new Wildcard(pattern).isLiteral() || pattern.contains("="))
        // It may be meant for a database that is not there yet, unless it nearly fits one that is.
        .filter(pattern -> isRead(group) || !NearNames.of(pattern, names).isEmpty())
        .map(
            pattern ->
                "the policy's pattern \""
                    + pattern
                    + "\" matches nothing in "
                    + String.join(", ", group.databases())
                    + "."
                    + advice(pattern, names));
  }

  private static String advice(String pattern, List<String> names) {
    if (pattern.contains("=")) {
      return " The only suffix is =hash, on a mask.";
    }
    if (names.stream().anyMatch(pattern::equalsIgnoreCase)) {
      return " --only takes tables and views. To leave out a column, use --hide.";
    }
    String near = NearNames.suggestion(pattern, names);
    return near.isEmpty()
        ? " Write table or table.column, unquoted. A pattern with * may match nothing yet."
        : near;
  }

  private Stream<Target> ruled() {
    return settings.databases().stream()
        .filter(each -> !each.policy().isEmpty() || !settings.policy().isEmpty())
        .map(DatabaseSettings::target);
  }

  private boolean isRead(Group group) {
    return stored.keySet().containsAll(group.databases());
  }

  private Map<String, List<String>> columns(Group group) {
    Map<String, List<String>> columns = new LinkedHashMap<>();
    for (String database : group.databases()) {
      for (Table table : stored.getOrDefault(database, List.of())) {
        columns.computeIfAbsent(table.name(), _ -> new ArrayList<>()).addAll(table.columnNames());
      }
    }
    return columns;
  }

  private void read(String name, @Nullable Target target) {
    try (Database database = opener.apply(target)) {
      stored.put(name, database.read(new Deadline(PATIENCE), Session::tables));
    } catch (Failure e) {
      // Calls on it say why, and it is tried again before each.
    }
  }
}
