-- The costliest statements of this database, but for those on the catalog, as Porthole's are.
-- The extension's schema is filled in.
WITH statements AS (
  -- The column was renamed in PostgreSQL 13.
  SELECT query, calls, (SELECT coalesce(j ->> 'total_exec_time', j ->> 'total_time')::float8 FROM to_jsonb(s) j) AS millis
  FROM %s.pg_stat_statements s
  WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND queryid IS NOT NULL
)
SELECT query, calls, millis::bigint, (100 * millis / (SELECT sum(millis) FROM statements))::int
FROM statements
WHERE (millis >= 1000 OR millis >= 100 * calls AND calls > 0) AND query !~ '\mpg_(catalog|class|locks|stat_\w+)\M'
  AND query !~* '^\s*(create|alter|drop|analyze|vacuum|explain|copy|lock)\M'
ORDER BY millis DESC LIMIT 5
