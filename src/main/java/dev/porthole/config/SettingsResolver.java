package dev.porthole.config;

import dev.porthole.database.source.UserPaths;
import dev.porthole.policy.Policy;
import dev.porthole.render.Budget;
import dev.porthole.sql.Dialect;
import dev.porthole.sql.NearNames;
import dev.porthole.tools.call.Limits;
import dev.porthole.tools.call.Switches;
import dev.porthole.tools.read.SavedQuery;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Takes each setting from the flags, else the configuration file, else the environment. */
final class SettingsResolver {
  /** A setting's text, and the words that point its author to it. */
  private record SourcedValue(String label, String text) {}

  private final Options flags;
  private final Surroundings surroundings;
  private final UserPaths paths;
  private final ConfigFile file;

  SettingsResolver(Options flags, Surroundings surroundings) {
    this.flags = flags;
    this.surroundings = surroundings;
    paths = surroundings.paths();
    flags.refuseMisplacedSecrets(paths);
    file =
        flags.config == null
            ? ConfigFile.NONE
            : ConfigReader.read(paths.resolve(flags.config), surroundings);
  }

  Settings settings() {
    List<DatabaseSettings> databases = databases();
    List<String> tools =
        list(flags.tools, "tools").stream()
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .toList();
    if (tools.isEmpty() && !flags.tools.isEmpty()) {
      throw new ConfigException(
          "--tools names no tool. Give names separated by commas, or leave it out.");
    }
    return new Settings(
        databases,
        file.databases().stream().filter(database -> !databases.contains(database)).toList(),
        list(flags.allowedFolders, "allow_dir").stream()
            .map(folder -> folder("--allow-dir", folder))
            .toList(),
        Policy.of(flags.hide, flags.mask, flags.only).and(file.policy()),
        tools,
        savedQueries(databases),
        limits(),
        switches(),
        given(flags.auditLog, "audit_log").map(log -> paths.resolve(log.text())).orElse(null),
        given(flags.http, "http")
            .map(
                http ->
                    new HttpSettings(
                        http.text(),
                        surroundings.variable("PORTHOLE_TOKEN").orElse("").strip(),
                        list(flags.allowedHosts, "allow_host")))
            .orElse(null),
        isOn(flags.allowPrivilegedRole, "allow_privileged_role"),
        given(flags.sqliteLibrary, "sqlite_library")
            .or(() -> variable("PORTHOLE_SQLITE_LIBRARY"))
            .map(library -> paths.resolve(library.text()))
            .orElse(null));
  }

  /** The flags' databases come first. One with a name from the file keeps that entry's rules. */
  private List<DatabaseSettings> databases() {
    List<Target> targets =
        flags.databases.isEmpty() && file.databases().isEmpty()
            ? surroundings.databaseVariable().map(this::targetIn).stream().toList()
            : flags.databases.stream().map(text -> Target.parse(text, paths)).toList();
    Map<String, DatabaseSettings> byName = new LinkedHashMap<>();
    for (Target target : targets) {
      if (byName.put(target.name().toLowerCase(Locale.ROOT), DatabaseSettings.of(target)) != null) {
        throw new ConfigException(
            "two databases are named " + target.name() + ". Name them apart: --db NAME=TARGET.");
      }
    }
    for (DatabaseSettings entry : file.databases()) {
      byName.merge(
          entry.target().name().toLowerCase(Locale.ROOT),
          entry,
          (flag, _) ->
              new DatabaseSettings(flag.target(), entry.words(), entry.readOnly(), entry.policy()));
    }
    return List.copyOf(byName.values());
  }

  /** An error names the variable, since it cannot show the value. */
  private Target targetIn(String variable) {
    try {
      return Target.parse(surroundings.variable(variable).orElseThrow(), paths);
    } catch (ConfigException e) {
      throw new ConfigException(variable + ": " + e.reason());
    }
  }

  private List<SavedQuery> savedQueries(List<DatabaseSettings> databases) {
    List<String> names =
        databases.isEmpty()
            ? List.of("demo")
            : databases.stream().map(database -> database.target().name()).toList();
    return file.savedQueries().stream()
        .map(
            saved -> {
              String name =
                  saved.query().database().isEmpty() ? names.getFirst() : saved.query().database();
              if (names.stream().noneMatch(name::equalsIgnoreCase)) {
                throw new ConfigException(
                    saved.place()
                        + ": no database is named "
                        + Target.withoutPasswords(name)
                        + "."
                        + NearNames.suggestion(name, names)
                        + " Databases: "
                        + String.join(", ", names)
                        + ".");
              }
              boolean postgres =
                  databases.stream()
                      .anyMatch(
                          database ->
                              database.target().name().equalsIgnoreCase(name)
                                  && database.target().isPostgres());
              return saved.checked(postgres ? Dialect.POSTGRES : Dialect.SQLITE);
            })
        .toList();
  }

  private Limits limits() {
    Optional<Long> maxRows =
        number(
            NumberRange.MAX_ROWS,
            given(flags.maxRows, "max_rows").or(() -> variable("SQLITE_MAX_ROWS")));
    return new Limits(
        maxRows.map(rows -> OptionalInt.of(rows.intValue())).orElse(OptionalInt.empty()),
        number(NumberRange.MAX_CELL_CHARS, given(flags.maxCellChars, "max_cell_chars"))
            .orElse(300L)
            .intValue(),
        new Budget(
            number(NumberRange.MAX_OUTPUT_CHARS, given(flags.maxOutputChars, "max_output_chars"))
                .orElse(24_000L)
                .intValue()),
        given(flags.timeout, "timeout")
            .map(time -> NumberRange.seconds(time.label(), time.text()))
            .orElse(Duration.ofSeconds(10)));
  }

  private Switches switches() {
    WriteAccess access =
        WriteAccess.NONE
            .overriddenBy(surroundings.allowsWrites(), null)
            .overriddenBy(inFile("allow_writes"), inFile("allow_schema_changes"))
            .overriddenBy(flags.allowWrites, flags.allowSchemaChanges);
    return new Switches(
        access.writes(),
        access.schemaChanges(),
        number(NumberRange.CONFIRM_ABOVE, given(flags.confirmAbove, "confirm_above")).orElse(1000L),
        !isOn(flags.noHints, "no_hints"),
        given(flags.exportFolder, "export_dir")
            .map(folder -> folder(folder.label(), folder.text()))
            .orElse(null));
  }

  private Path folder(String label, String text) {
    // An empty value, as from a variable that is not set, must not come to mean the working folder.
    if (text.isBlank() || !Files.isDirectory(paths.resolve(text))) {
      throw new ConfigException(
          label + " \"" + text + "\" is not a folder. Create it, or correct the path.");
    }
    return paths.resolve(text);
  }

  private Optional<SourcedValue> given(@Nullable String flag, String key) {
    return flag != null
        ? Optional.of(new SourcedValue("--" + key.replace('_', '-'), flag))
        : Optional.ofNullable(file.options().get(key))
            .map(
                option ->
                    new SourcedValue(option.place() + ": " + key, option.values().getFirst()));
  }

  private Optional<SourcedValue> variable(String name) {
    surroundings.variable(name).ifPresent(value -> Target.refuseAsValue(name, value, paths));
    return surroundings.variable(name).map(value -> new SourcedValue(name, value));
  }

  private boolean isOn(@Nullable Boolean flag, String key) {
    return Boolean.TRUE.equals(flag == null ? inFile(key) : flag);
  }

  private @Nullable Boolean inFile(String key) {
    return given(null, key).map(given -> Boolean.valueOf(given.text())).orElse(null);
  }

  private List<String> list(List<String> flag, String key) {
    return flag.isEmpty() && file.options().get(key) instanceof ConfigFile.OptionValue option
        ? option.values()
        : flag;
  }

  private static Optional<Long> number(NumberRange range, Optional<SourcedValue> given) {
    return given.map(number -> range.parse(number.label(), number.text()));
  }
}
