-- A sequence ends at its own limit, or at that of a column that it fills. Reading one waits for its lock.
WITH columns AS (
  SELECT objid AS sequence, refobjid AS relation, refobjsubid AS number FROM pg_depend
  WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass AND deptype IN ('a', 'i') AND refobjsubid > 0
  UNION SELECT refobjid, adrelid, adnum FROM pg_depend JOIN pg_attrdef d ON d.oid = objid
  WHERE classid = 'pg_attrdef'::regclass AND refclassid = 'pg_class'::regclass
), sequences AS MATERIALIZED (
  SELECT s.*, narrowest.*, has_sequence_privilege(seqrelid, 'SELECT, USAGE') AND NOT EXISTS (
    SELECT FROM pg_locks WHERE relation = seqrelid AND mode NOT IN ('AccessShareLock', 'RowExclusiveLock')) AS readable
  FROM pg_sequence s JOIN pg_class c ON c.oid = seqrelid LEFT JOIN LATERAL (
    SELECT attrelid, attname, CASE attlen WHEN 2 THEN 32767 ELSE 2147483647 END AS highest
    FROM columns JOIN pg_attribute ON attrelid = relation AND attnum = number JOIN pg_class t ON t.oid = relation
    WHERE sequence = seqrelid
      AND (SELECT coalesce(nullif(typbasetype, 0), oid) FROM pg_type WHERE oid = atttypid) IN ('int2'::regtype, 'int4'::regtype)
    ORDER BY attlen, t.relispartition LIMIT 1) narrowest ON true
  WHERE NOT seqcycle AND has_schema_privilege(c.relnamespace, 'USAGE')
    AND (c.relpersistence = 'p' OR c.relpersistence = 'u' AND NOT pg_is_in_recovery())
), used AS (
  SELECT *, (last - first) / nullif(final - first, 0) AS share FROM sequences, LATERAL (SELECT
    CASE WHEN readable THEN pg_sequence_last_value(seqrelid) END::numeric,
    CASE WHEN seqincrement > 0 THEN seqmin ELSE seqmax END::numeric,
    CASE WHEN seqincrement > 0 THEN least(seqmax, highest) ELSE greatest(seqmin, -highest) END::numeric) range(last, first, final)
)
(SELECT CASE WHEN share >= 0.9 THEN 'CRITICAL' ELSE 'WARNING' END,
  format('The sequence %s is at %s of %s (%s%%); inserts fail at the end.%s', seqrelid::regclass,
    to_char(last, 'FM9,999,999,999,999,999,999'), to_char(final, 'FM9,999,999,999,999,999,999'), floor(100 * share),
    CASE WHEN attname IS NOT NULL THEN ' Widening its column rewrites the table, and its views must be dropped first.' END),
  concat_ws('; ', CASE WHEN attname IS NOT NULL THEN format('ALTER TABLE %s ALTER %I TYPE bigint', attrelid::regclass, attname) END,
    format('ALTER SEQUENCE %s AS bigint %s', seqrelid::regclass, CASE WHEN seqincrement > 0 THEN 'NO MAXVALUE' ELSE 'NO MINVALUE' END))
FROM used WHERE share >= 0.75 ORDER BY share DESC)
UNION ALL
SELECT '', format('%s cannot be read, such as %s (GRANT SELECT on them)', count(*), min(seqrelid::regclass::text)), ''
FROM sequences WHERE NOT readable HAVING count(*) > 0
