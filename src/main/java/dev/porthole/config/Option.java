package dev.porthole.config;

import dev.porthole.sql.Names;
import java.util.List;
import java.util.stream.Stream;

/** The one table of options. It gives the flags, the configuration file's keys and the help. */
enum Option {
  DB(
      "[NAME=]TARGET",
      Form.FLAG_LIST,
      "A file, :memory: or a postgresql:// URL. Repeatable; the first is the default. Without one,"
          + " the demo."),
  ALLOW_DIR("DIR", Form.LIST, "A folder in which calls may name databases by path. Repeatable."),
  CONFIG("FILE", Form.FLAG, "A TOML configuration file."),
  TOOLS("A,B,...", Form.LIST, "Exactly these tools exist."),
  MAX_ROWS("N", Form.ONE, "The default and the ceiling of limit. Unset, the ceiling is 1000."),
  MAX_CELL_CHARS("N", Form.ONE, "Longer text is cut. Default 300."),
  MAX_OUTPUT_CHARS("N", Form.ONE, "The longest answer. Default 24000."),
  TIMEOUT("SECONDS", Form.ONE, "The longest call. Default 10."),
  ALLOW_WRITES("", Form.ONE, "Switch on execute, create_table, insert_record and undo."),
  ALLOW_SCHEMA_CHANGES("", Form.ONE, "Also let execute CREATE, ALTER and DROP."),
  CONFIRM_ABOVE("N", Form.ONE, "A write of more rows needs expect_rows. Default 1000."),
  NO_HINTS("", Form.ONE, "No notes about hazards in the data."),
  HIDE("PATTERN", Form.LIST, "Hide a table or table.column; * is a wildcard. Repeatable."),
  MASK("PATTERN[=hash]", Form.LIST, "Show a column as ***, or as a pseudonym. Repeatable."),
  ONLY("TABLE", Form.LIST, "Hide every table and view that is not named. Repeatable."),
  AUDIT_LOG("FILE", Form.ONE, "Append one JSON line for each call."),
  EXPORT_DIR("DIR", Form.ONE, "Switch on export_query, which writes into this folder."),
  HTTP(
      "[HOST:]PORT",
      Form.ONE,
      "Serve Streamable HTTP at /mcp. Beyond loopback, set PORTHOLE_TOKEN."),
  ALLOW_HOST("NAME", Form.LIST, "An accepted Host and Origin name. Repeatable."),
  ALLOW_PRIVILEGED_ROLE("", Form.ONE, "Accept a PostgreSQL role that can reach beyond the data."),
  SQLITE_LIBRARY("PATH", Form.ONE, "The SQLite library to load."),
  SAVE("FILE", Form.FLAG, "With call: save the answer's picture as this new file."),
  CHECK("", Form.FLAG, "Test the set-up, changing nothing."),
  HELP("", Form.FLAG, "Show this help."),
  VERSION("", Form.FLAG, "Show the version.");

  /** How many values an option takes. The last two are not keys of the file. */
  enum Form {
    ONE,
    LIST,
    FLAG,
    FLAG_LIST
  }

  /** What help calls its value; empty for a switch. */
  final String label;

  final Form form;
  final String help;

  Option(String label, Form form, String help) {
    this.label = label;
    this.form = form;
    this.help = help;
  }

  static List<Option> inFile() {
    return Stream.of(values())
        .filter(option -> option.form == Form.ONE || option.form == Form.LIST)
        .toList();
  }

  String key() {
    return Names.fold(name());
  }

  String flag() {
    return "--" + key().replace('_', '-');
  }

  boolean isPath() {
    return List.of("DIR", "FILE", "PATH").contains(label);
  }

  /** Names can look like a connection string, as users.password=hash does. */
  boolean takesNames() {
    return this == HIDE || this == MASK || this == ONLY || this == ALLOW_HOST;
  }
}
