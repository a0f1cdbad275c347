-- Of the relations that the running statement has locked, those that may show this role only a part of their rows: the OID,
-- the schema, the name, and whether a view or a parent table that was also opened leads to it. Then whether the statement,
-- whose words are $1, or one of those views calls a function of the owner's, which could read any of them.
WITH opened AS (
  SELECT DISTINCT relation FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'relation'
), used AS (
  SELECT d.refclassid, d.refobjid FROM opened JOIN pg_rewrite w ON w.ev_class = relation
  JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = w.oid AND d.refobjid <> relation
)
SELECT c.oid, c.relnamespace::regnamespace::text, c.relname,
  EXISTS (SELECT FROM pg_inherits WHERE inhrelid = c.oid AND inhparent IN (SELECT relation FROM opened))
    OR ('pg_class'::regclass::oid, c.oid) IN (SELECT * FROM used),
  EXISTS (SELECT FROM pg_proc
    WHERE (proname = ANY ($1::name[]) OR oid = ANY (ARRAY(SELECT refobjid FROM used WHERE refclassid = 'pg_proc'::regclass)))
      AND oid >= 16384 AND NOT prosecdef AND provolatile <> 'i')
FROM pg_class c
WHERE c.oid = ANY (ARRAY(SELECT relation FROM opened)) AND c.oid <> 'pg_locks'::regclass
  AND (c.relrowsecurity OR c.relkind = 'v')
