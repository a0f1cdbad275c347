package dev.porthole.cli;

import dev.porthole.config.DatabaseSettings;
import dev.porthole.config.Settings;
import dev.porthole.config.Surroundings;
import dev.porthole.config.Target;
import dev.porthole.database.Engine;
import dev.porthole.database.EngineList;
import dev.porthole.postgres.wire.PostgresParameter;
import dev.porthole.postgres.wire.PostgresUrl;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a client's entry needs from the shell's variables, which a client may not pass on. Settings
 * are copied into the entry; a secret is only named.
 */
final class ClientEnvironment {
  private static final List<String> PATHS =
      List.of("PGSYSCONFDIR", "SQLITE_TMPDIR", "TMPDIR", "XDG_CACHE_HOME", "LOCALAPPDATA");

  private final Surroundings surroundings;
  private final Map<String, String> copied = new TreeMap<>();
  private final Set<String> withheld = new TreeSet<>();
  private final List<String> notes = new ArrayList<>();

  /** The options are those that were given, as the entry has them. */
  ClientEnvironment(Settings settings, Surroundings surroundings, List<String> options) {
    this.surroundings = surroundings;
    List<Target> targets = settings.databases().stream().map(DatabaseSettings::target).toList();
    List.of("SQLITE_TMPDIR", "TMPDIR").forEach(this::copy);
    if (targets.isEmpty()) {
      List.of("XDG_CACHE_HOME", "LOCALAPPDATA").forEach(this::copy);
    }
    if (settings.switches().writes() && settings.historyFolder() != null) {
      copy("XDG_STATE_HOME");
    }
    // As a flag, it would come to overrule the configuration file.
    if (surroundings.allowsWrites() && settings.switches().writes()) {
      copy("MCP_SQLITE_ALLOW_WRITES");
      notes.add(
          "The entry allows writes, and has your MCP_SQLITE_ALLOW_WRITES. For one that only reads,"
              + " add --allow-writes=false.");
    }
    if (targets.stream().anyMatch(target -> PostgresUrl.isOne(target.location()))) {
      postgresVariables();
    }
    for (Target target : targets) {
      EngineList.installed().all().stream()
          .filter(engine -> engine.isServer() && engine.recognizes(target.location()))
          .forEach(engine -> urlSecrets(target, engine, options));
    }
    surroundings.variablesOfFile(options).stream()
        .filter(name -> !copied.containsKey(name))
        .forEach(withheld::add);
  }

  private void postgresVariables() {
    copy("PGSYSCONFDIR");
    for (PostgresParameter parameter : PostgresParameter.values()) {
      String name = parameter.variable();
      Optional<String> value = surroundings.variable(name);
      if (value.filter(parameter::isSecret).isPresent()) {
        withheld.add(name);
      } else {
        value.ifPresent(text -> copied.put(name, parameter.isPath(text) ? absolute(text) : text));
      }
    }
    List<String> unread =
        surroundings.variables().keySet().stream()
            .filter(name -> name.matches("PG[A-Z]\\w*") && surroundings.variable(name).isPresent())
            .filter(name -> !copied.containsKey(name) && !withheld.contains(name))
            .sorted()
            .toList();
    if (!unread.isEmpty()) {
      notes.add("Left out, as connections do not use them: " + String.join(", ", unread) + ".");
    }
  }

  private void urlSecrets(Target target, Engine engine, List<String> options) {
    if (surroundings.variable(engine.passwordVariable()).isPresent()) {
      withheld.add(engine.passwordVariable());
    }
    List<String> keys = engine.secretKeys(target.location());
    if (keys.isEmpty()) {
      return;
    }
    String secrets = String.join(" and ", keys);
    String advice =
        keys.equals(List.of("password"))
            ? "use " + engine.passwordVariable() + "."
            : "give the URL in a --config file, with a ${VARIABLE} for each secret.";
    Optional<String> variable = surroundings.databaseVariable(options);
    if (variable.isPresent()) {
      notes.add(
          "The URL from %s is printed without its %s. Instead, %s"
              .formatted(variable.get(), secrets, advice));
      if (keys.contains("password")) {
        withheld.add(engine.passwordVariable());
      }
    } else if (options.stream().anyMatch(option -> option.endsWith(target.location()))) {
      notes.add(
          "Warning: the entry holds a secret, the %s in the URL of %s."
                  .formatted(secrets, target.name())
              + " Do not commit or share the file. Better, take it out of the URL and "
              + advice);
    }
  }

  private void copy(String name) {
    surroundings
        .variable(name)
        .ifPresent(value -> copied.put(name, PATHS.contains(name) ? absolute(value) : value));
  }

  private String absolute(String path) {
    return surroundings.paths().resolve(path).toString();
  }

  Map<String, String> copied() {
    return copied;
  }

  /** The variables that the entry needs and must not print. */
  Set<String> withheld() {
    return withheld;
  }

  /** What the owner should know about the entry. */
  List<String> notes() {
    return notes;
  }
}
