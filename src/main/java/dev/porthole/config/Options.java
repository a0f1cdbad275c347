package dev.porthole.config;

import dev.porthole.database.source.Secrets;
import dev.porthole.database.source.UserPaths;
import dev.porthole.sql.NearNames;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The command line as given. What was not given is null or empty, so that other sources can fill
 * it.
 */
@Command(
    name = "porthole",
    sortOptions = false,
    separator = "=",
    usageHelpWidth = 100,
    customSynopsis = {
      "porthole [options]                            serve MCP on stdio",
      "       porthole --check [options]                    test the set-up",
      "       porthole call TOOL [name=value ...] [options] run one tool",
      "       porthole config CLIENT [options]              print an entry for an MCP client",
      "       porthole demo PATH                            write the demo database"
    },
    description =
        "%nLets an AI assistant explore a SQLite or PostgreSQL database, read-only unless you opt"
            + " in.%n",
    footer = "%nCLIENT is claude-desktop, claude-code, vscode, cursor or codex.")
public final class Options {
  @Option(
      names = {"--db", "--db-path"},
      paramLabel = "[NAME=]TARGET",
      description =
          "A file, :memory: or a postgresql:// URL. Repeatable; the first is the default. Without"
              + " one, the demo.")
  List<String> databases = new ArrayList<>();

  @Option(
      names = "--allow-dir",
      paramLabel = "DIR",
      description = "A folder in which calls may name databases by path. Repeatable.")
  List<String> allowedFolders = new ArrayList<>();

  @Option(names = "--config", paramLabel = "FILE", description = "A TOML configuration file.")
  @Nullable String config;

  @Option(
      names = "--tools",
      paramLabel = "A,B,...",
      split = ",",
      hideParamSyntax = true,
      description = "Exactly these tools exist.")
  List<String> tools = new ArrayList<>();

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "The default and the ceiling of limit. Unset, the ceiling is 1000.")
  @Nullable String maxRows;

  @Option(
      names = "--max-cell-chars",
      paramLabel = "N",
      description = "Longer text is cut. Default 300.")
  @Nullable String maxCellChars;

  @Option(
      names = "--max-output-chars",
      paramLabel = "N",
      description = "The longest answer. Default 24000.")
  @Nullable String maxOutputChars;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "The longest call. Default 10.")
  @Nullable String timeout;

  @Option(
      names = "--allow-writes",
      description = "Switch on execute, create_table, insert_record and undo.")
  @Nullable Boolean allowWrites;

  @Option(
      names = "--allow-schema-changes",
      description = "Also let execute CREATE, ALTER and DROP.")
  @Nullable Boolean allowSchemaChanges;

  @Option(
      names = "--confirm-above",
      paramLabel = "N",
      description = "A write of more rows needs expect_rows. Default 1000.")
  @Nullable String confirmAbove;

  @Option(names = "--no-hints", description = "No notes about hazards in the data.")
  @Nullable Boolean noHints;

  @Option(
      names = "--hide",
      paramLabel = "PATTERN",
      description = "Hide a table or table.column; * is a wildcard. Repeatable.")
  List<String> hide = new ArrayList<>();

  @Option(
      names = "--mask",
      paramLabel = "PATTERN[=hash]",
      description = "Show a column as ***, or as a pseudonym. Repeatable.")
  List<String> mask = new ArrayList<>();

  @Option(
      names = "--only",
      paramLabel = "TABLE",
      description = "Hide every table and view that is not named. Repeatable.")
  List<String> only = new ArrayList<>();

  @Option(
      names = "--audit-log",
      paramLabel = "FILE",
      description = "Append one JSON line for each call.")
  @Nullable String auditLog;

  @Option(
      names = "--export-dir",
      paramLabel = "DIR",
      description = "Switch on export_query, which writes into this folder.")
  @Nullable String exportFolder;

  @Option(
      names = "--http",
      paramLabel = "[HOST:]PORT",
      description = "Serve Streamable HTTP at /mcp. Beyond loopback, set PORTHOLE_TOKEN.")
  @Nullable String http;

  @Option(
      names = "--allow-host",
      paramLabel = "NAME",
      description = "An accepted Host and Origin name. Repeatable.")
  List<String> allowedHosts = new ArrayList<>();

  @Option(
      names = "--allow-privileged-role",
      description = "Accept a PostgreSQL role that can reach beyond the data.")
  @Nullable Boolean allowPrivilegedRole;

  @Option(
      names = "--sqlite-library",
      paramLabel = "PATH",
      description = "The SQLite library to load.")
  @Nullable String sqliteLibrary;

  @Option(
      names = "--save",
      paramLabel = "FILE",
      description = "With call: save the answer's picture as this new file.")
  public @Nullable String save;

  @Option(names = "--check", description = "Test the set-up, changing nothing.")
  public boolean check;

  @Option(
      names = {"-h", "--help"},
      description = "Show this help.")
  public boolean help;

  @Option(
      names = {"-V", "--version"},
      description = "Show the version.")
  public boolean version;

  /** The command and its own words; empty to serve. */
  @Parameters(hidden = true)
  public List<String> words = new ArrayList<>();

  private List<CommandLine.Model.OptionSpec> matched = List.of();
  private boolean mayHoldSecret;

  private final CommandLine parser =
      new CommandLine(this).setExpandAtFiles(false).setOverwrittenOptionsAllowed(true);

  public static Options parse(List<String> arguments) {
    Options options = new Options();
    options.mayHoldSecret =
        arguments.stream().anyMatch(word -> word.contains("://") || Secrets.mayBeIn(word))
            || Secrets.areSetIn(String.join(" ", arguments));
    try {
      options.matched =
          List.copyOf(
              options.parser.parseArgs(arguments.toArray(String[]::new)).matchedOptionsSet());
    } catch (CommandLine.UnmatchedArgumentException e) {
      // Only the name is repeated: what follows it may be a password, as in -pSECRET.
      String word = e.getUnmatched().getFirst();
      String name = word.replaceFirst("(?s)^(--[\\w-]*|-.?).*", "$1");
      boolean whole = word.equals(name) || word.startsWith(name + "=");
      throw new ConfigException(
          "there is no option "
              + name
              + (whole ? "." : "***. An option and its value are separate arguments.")
              + NearNames.suggestion(name, options.names())
              + " See --help.");
    } catch (CommandLine.ParameterException e) {
      throw new ConfigException(mistake(e) + " See --help.");
    }
    // A switch that is given both ways is off, in whichever order.
    options.matched.stream()
        .filter(option -> option.typedValues().contains(false))
        .forEach(option -> option.setValue(false));
    return options;
  }

  /** picocli's own message would quote the value. */
  private static String mistake(CommandLine.ParameterException e) {
    CommandLine.Model.ArgSpec wrong =
        e instanceof CommandLine.MissingParameterException missing
            ? missing.getMissing().getFirst()
            : e.getArgSpec();
    if (!(wrong instanceof CommandLine.Model.OptionSpec option)) {
      return Target.withoutPasswords(String.valueOf(e.getMessage())) + ".";
    }
    return option.typeInfo().isBoolean()
        ? option.longestName() + " takes only =true or =false."
        : option.names()[0] + " needs a value: " + option.paramLabel() + ".";
  }

  /** A stray word, fit to be shown. It may be a piece of a connection string that lacked quotes. */
  public String shown(String word) {
    return mayHoldSecret || word.contains("@") ? "***" : word;
  }

  /** Throws if a connection string follows another option than --db. */
  void refuseMisplacedSecrets(UserPaths paths) {
    for (CommandLine.Model.OptionSpec option : matched) {
      String name = option.names()[0];
      // These take names that can look like one, such as users.password=hash.
      boolean takesNames = List.of("--hide", "--mask", "--only", "--allow-host").contains(name);
      option.originalStringValues().stream()
          .filter(value -> !name.equals("--db") && (!takesNames || value.contains("://")))
          .forEach(value -> Target.refuseAsValue(name, value, paths));
    }
  }

  /** Every long option. */
  public List<String> names() {
    return parser.getCommandSpec().options().stream()
        .flatMap(option -> Stream.of(option.names()))
        .filter(name -> name.startsWith("--"))
        .toList();
  }

  public String usage() {
    return parser.getUsageMessage(CommandLine.Help.Ansi.OFF);
  }

  /** The same options again, with every path absolute, to be started from another folder. */
  public List<String> portable(UserPaths paths) {
    List<String> arguments = new ArrayList<>();
    for (CommandLine.Model.OptionSpec option : matched) {
      String name = option.names()[0];
      if (option.typeInfo().isBoolean()) {
        arguments.add(option.<Boolean>getValue() ? name : name + "=false");
        continue;
      }
      for (String value : option.originalStringValues()) {
        arguments.add(name);
        arguments.add(
            switch (option.paramLabel()) {
              case "[NAME=]TARGET" -> Target.parse(value, paths).portable();
              case "DIR", "FILE", "PATH" -> paths.resolve(value).toString();
              default -> value;
            });
      }
    }
    return arguments;
  }
}
