-- Each session that others wait for and that waits for none itself, or 0 for a prepared transaction:
-- how many wait behind it, one of those, and the longest wait in seconds. A wait of a moment is normal.
WITH RECURSIVE waits AS (
  SELECT l.pid, unnest(pg_blocking_pids(l.pid)) AS blocker,
    -- waitstart is new in PostgreSQL 14.
    now() - coalesce((to_jsonb(l) ->> 'waitstart')::timestamptz, a.query_start) AS waited
  FROM pg_locks l JOIN pg_stat_activity a USING (pid)
  WHERE NOT l.granted AND a.datname = current_database()
), behind(root, pid, waited) AS (
  SELECT blocker, pid, waited FROM waits WHERE blocker NOT IN (SELECT pid FROM waits)
  UNION SELECT root, waits.pid, waits.waited FROM behind JOIN waits ON blocker = behind.pid
)
SELECT root, count(DISTINCT pid), (array_agg(pid ORDER BY waited DESC))[1], extract(epoch FROM max(waited))::bigint
FROM behind GROUP BY root HAVING coalesce(max(waited) > '200 ms', true) ORDER BY 2 DESC LIMIT 20
