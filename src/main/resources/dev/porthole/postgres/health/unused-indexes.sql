-- From 1 MB. An index that a key needs is used without being counted, or only now and then.
SELECT 'ADVICE', format('The index %s on %s (%s) has not been used since %s. Unless a standby or a rare job needs it:',
    i.indexrelid::regclass, i.indrelid::regclass, pg_size_pretty(x.relpages * current_setting('block_size')::bigint),
    coalesce((SELECT to_char(stats_reset, 'YYYY-MM-DD HH24:MI') FROM pg_stat_database WHERE datname = current_database()),
      'statistics began')),
  format('DROP INDEX CONCURRENTLY %s', i.indexrelid::regclass)
FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid
WHERE i.indrelid IN (SELECT oid FROM granted) AND i.indisvalid AND NOT i.indisunique AND NOT i.indisexclusion
  AND NOT x.relispartition AND x.relpages >= 128 AND pg_stat_get_numscans(i.indexrelid) = 0
  AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = i.indrelid AND contype = 'f' AND i.indkey[0] = ANY (conkey))
ORDER BY x.relpages DESC
