-- Starts each check of tables: those that the role has a use of, and their rows. Sizes come from the catalog,
-- since pg_relation_size would wait for a table's lock.
WITH granted AS (
  SELECT c.oid, c.relkind, c.relispartition, c.relpages, c.reltuples, c.reloptions, n.nspname, c.relname,
    greatest(c.reltuples, pg_stat_get_live_tuples(c.oid))::bigint AS rows
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'm') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
    AND (pg_has_role('pg_read_all_stats', 'USAGE') OR has_any_column_privilege(c.oid, 'SELECT, INSERT, UPDATE'))
)
