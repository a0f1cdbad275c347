package dev.porthole.sql;

import java.util.Set;

/** Which of SQLite's pragmas only report. One that is not listed here does not. */
public final class Pragmas {
  /** These describe the schema; their argument names a table or an index. */
  private static final Set<String> STRUCTURE =
      Set.of(
          "table_info",
          "table_xinfo",
          "table_list",
          "index_list",
          "index_info",
          "index_xinfo",
          "foreign_key_list");

  private static final Set<String> CHECKS =
      Set.of("integrity_check", "quick_check", "foreign_key_check");

  /** These report when bare, and most of them set something when given an argument. */
  private static final Set<String> BARE =
      Set.of(
          """
          analysis_limit application_id auto_vacuum automatic_index busy_timeout cache_size \
          cache_spill cell_size_check checkpoint_fullfsync collation_list compile_options \
          count_changes data_version database_list default_cache_size defer_foreign_keys encoding \
          foreign_keys freelist_count full_column_names fullfsync function_list hard_heap_limit \
          ignore_check_constraints journal_mode journal_size_limit legacy_alter_table \
          legacy_file_format locking_mode max_page_count mmap_size module_list page_count \
          page_size pragma_list query_only read_uncommitted recursive_triggers \
          reverse_unordered_selects schema_version secure_delete short_column_names \
          soft_heap_limit synchronous temp_store threads trusted_schema user_version \
          wal_autocheckpoint writable_schema\
          """
              .split(" ", -1));

  private Pragmas() {}

  public static boolean onlyReports(String pragma, boolean hasArgument) {
    String name = Names.fold(pragma);
    return STRUCTURE.contains(name)
        || CHECKS.contains(name)
        || (!hasArgument && BARE.contains(name));
  }

  public static boolean describesStructure(String pragma) {
    return STRUCTURE.contains(Names.fold(pragma));
  }
}
