WITH clients AS (
  SELECT * FROM pg_stat_activity WHERE datid IS NOT NULL AND usesysid IS NOT NULL AND coalesce(backend_type, 'client backend') = 'client backend'
), limits(scope, allowed, used, idle) AS (
  SELECT 'The server', current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int,
    count(*), count(*) FILTER (WHERE state = 'idle') FROM clients
  UNION ALL SELECT 'Database ' || d.datname, datconnlimit, count(*), count(*) FILTER (WHERE state = 'idle')
  FROM clients JOIN pg_database d ON d.oid = datid WHERE datconnlimit > 0 GROUP BY 1, 2
  -- A limit on Porthole's own role is meant to be reached.
  UNION ALL SELECT 'The role ' || rolname, rolconnlimit, count(*), count(*) FILTER (WHERE state = 'idle')
  FROM clients JOIN pg_roles r ON r.oid = usesysid WHERE rolconnlimit > 0 AND rolname <> session_user GROUP BY 1, 2
)
SELECT CASE WHEN used >= 0.95 * allowed THEN 'CRITICAL' ELSE 'WARNING' END,
  format('%s uses %s of its %s connections%s. Shrink the clients'' pools, or add a pooler.', scope, used, allowed,
    CASE WHEN idle > 0 THEN format(', and at least %s are idle', idle) END), ''
FROM limits WHERE used >= 0.8 * allowed
