SELECT 'ADVICE', format('%s %s, so its plans can be poor.', oid::regclass,
    CASE WHEN analyzed IS NULL AND reltuples <= 0 THEN format('has %s rows and was never analyzed', to_char(rows, 'FM999,999,999,999'))
      ELSE format('has had %s row changes since it was analyzed', to_char(changed, 'FM999,999,999,999')) END),
  format('ANALYZE %s', oid::regclass)
FROM granted, pg_stat_get_mod_since_analyze(oid) changed,
  LATERAL (SELECT greatest(pg_stat_get_last_analyze_time(oid), pg_stat_get_last_autoanalyze_time(oid))) last(analyzed)
WHERE relkind <> 'p' AND changed >= greatest(reltuples, 0) / 5 + 1000
  -- Rows that are loaded and analyzed in one transaction still count as changed.
  AND (analyzed IS NULL OR changed > reltuples OR pg_stat_get_tuples_inserted(oid) + pg_stat_get_tuples_updated(oid) > changed)
ORDER BY changed DESC
