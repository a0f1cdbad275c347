-- An index of a partitioned table is also invalid until every partition has one.
SELECT 'WARNING', format('The index %s on %s is invalid, so no query uses it. %s', i.indexrelid::regclass, i.indrelid::regclass,
    CASE WHEN x.relkind = 'I' THEN 'Attach an index of each partition to it.' ELSE 'Its build failed, or is still running. Drop it, or:' END),
  CASE WHEN x.relkind = 'i' THEN format('REINDEX INDEX CONCURRENTLY %s', i.indexrelid::regclass) END
FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid
WHERE NOT i.indisvalid AND i.indrelid IN (SELECT oid FROM granted)
  AND i.indexrelid NOT IN (SELECT index_relid FROM pg_stat_progress_create_index WHERE index_relid IS NOT NULL)
