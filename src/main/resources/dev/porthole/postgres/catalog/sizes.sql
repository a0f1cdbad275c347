-- For each name in $1, in order: its pages on disk, and the rows in them by the last ANALYZE or
-- VACUUM, scaled as the planner scales them. Rows are NULL where a part was never analysed,
-- is locked, or is not stored here. Then its OID.
WITH RECURSIVE locked AS (
  SELECT relation FROM pg_locks
  WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock'
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
), parts(place, part) AS (
  SELECT place, to_regclass(name)::oid FROM unnest($1::text[]) WITH ORDINALITY u(name, place)
  UNION SELECT place, inhrelid FROM parts JOIN pg_inherits ON inhparent = part
), sized AS (
  SELECT place, reltuples, relpages, CASE
    WHEN relkind = 'p' THEN 0
    WHEN relkind IN ('r', 'm') AND part NOT IN (SELECT relation FROM locked)
      THEN pg_relation_size(part) / current_setting('block_size')::int END AS pages
  FROM parts LEFT JOIN pg_class ON oid = part
)
SELECT coalesce(sum(pages), 0)::bigint,
  CASE WHEN bool_or(pages IS NULL OR (pages > 0 AND (relpages <= 0 OR reltuples <= 0))) THEN NULL
    ELSE coalesce(sum(reltuples::float8 * pages / relpages) FILTER (WHERE relpages > 0), 0)::bigint END,
  to_regclass(($1::text[])[place])::oid
FROM sized GROUP BY place ORDER BY place
