-- Long transactions that block nobody, oldest first.
SELECT pid FROM pg_stat_activity
WHERE backend_type = 'client backend' AND datname = current_database() AND query !~* '^\s*vacuum'
  AND now() - xact_start > CASE WHEN state LIKE 'idle%' THEN '1 min' ELSE '5 min' END::interval
  AND pid NOT IN (SELECT unnest(pg_blocking_pids(pid)) FROM pg_locks WHERE NOT granted)
ORDER BY xact_start LIMIT 20
