-- Dead rows, and space beyond what the live ones need. That is estimated from their average widths, so it is
-- reported only where it is most of the table or the index.
, widths AS (
  SELECT t.oid, a.attnum, s.avg_width * (1 - s.null_frac) AS width
  FROM granted t JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped
  LEFT JOIN pg_stats s ON (s.schemaname, s.tablename, s.attname, s.inherited) = (t.nspname, t.relname, a.attname, false)
  WHERE t.relpages >= 512
), sized AS (
  SELECT t.oid, false AS index, t.relpages, t.reloptions, t.rows * (sum(width) + 36) AS needed
  FROM granted t JOIN widths USING (oid) WHERE pg_stat_get_dead_tuples(t.oid) < t.rows / 4 + 1000
  GROUP BY t.oid, t.relpages, t.reloptions, t.rows HAVING count(width) = count(*)
  UNION ALL
  SELECT x.oid, true, x.relpages, x.reloptions, x.reltuples * (sum(width) + 20) * 1.5
  FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid JOIN widths w ON w.oid = i.indrelid AND w.attnum = ANY (i.indkey)
  WHERE x.relam = (SELECT oid FROM pg_am WHERE amname = 'btree') AND i.indisvalid AND i.indexprs IS NULL AND x.reltuples >= 0
  GROUP BY x.oid, x.relpages, x.reloptions, x.reltuples HAVING count(width) = count(*)
)
(SELECT 'WARNING', format('%s has about %s dead rows beside %s live ones%s. If VACUUM leaves them, an old transaction or slot holds them.',
    oid::regclass, to_char(dead, 'FM999,999,999,999'), to_char(live, 'FM999,999,999,990'),
    CASE WHEN NOT current_setting('autovacuum')::bool OR reloptions::text ~* 'autovacuum_enabled=(f|off|n|0)' THEN ', and autovacuum is off' END),
  format('VACUUM (ANALYZE) %s', oid::regclass)
FROM granted, pg_stat_get_dead_tuples(oid) dead, pg_stat_get_live_tuples(oid) live
WHERE dead >= live / 4 + 1000 ORDER BY dead DESC)
UNION ALL
(SELECT 'ADVICE', format('%s%s takes %s, where its rows need about %s.%s', CASE WHEN index THEN 'The index ' END, oid::regclass,
    pg_size_pretty(bytes), pg_size_pretty(needed::bigint), CASE WHEN NOT index THEN ' VACUUM FULL blocks reads and writes while it runs.' END),
  format(CASE WHEN index THEN 'REINDEX INDEX CONCURRENTLY %s' ELSE 'VACUUM FULL %s' END, oid::regclass)
FROM sized, LATERAL (SELECT relpages * current_setting('block_size')::bigint) size(bytes)
WHERE bytes > 2 * needed AND bytes - needed > 3e6 AND coalesce(reloptions::text, '') !~ 'fillfactor' ORDER BY bytes - needed DESC)
