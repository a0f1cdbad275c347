-- Of the relations that the running statement has locked, those that may show this role only a part of their rows:
-- the OID, the schema, the name, and whether a view or a parent table that was also opened leads to it.
WITH opened AS (
  SELECT DISTINCT relation FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'relation'
)
SELECT c.oid, c.relnamespace::regnamespace::text, c.relname,
  EXISTS (SELECT FROM pg_inherits WHERE inhrelid = c.oid AND inhparent IN (SELECT relation FROM opened))
  OR EXISTS (SELECT FROM pg_depend d JOIN pg_rewrite w ON w.oid = d.objid
    WHERE d.classid = 'pg_rewrite'::regclass AND d.refclassid = 'pg_class'::regclass AND d.refobjid = c.oid
      AND w.ev_class <> c.oid AND w.ev_class IN (SELECT relation FROM opened))
FROM pg_class c
WHERE c.oid = ANY (ARRAY(SELECT relation FROM opened)) AND c.oid <> 'pg_locks'::regclass
  AND (c.relrowsecurity OR c.relkind = 'v')
