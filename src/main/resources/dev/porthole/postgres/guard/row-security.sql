-- For the relations whose OIDs are in $1: each table behind them of which row security hides rows,
-- and whether it hides all of them. It takes no lock on a table.
WITH RECURSIVE me AS (
  SELECT oid FROM pg_roles WHERE rolname = current_user
), reads(top, relation, reader) AS (
  SELECT top, top, me.oid FROM unnest($1::oid[]) top, me
  UNION
  -- A view reads as its owner, unless it is security_invoker.
  SELECT top, d.refobjid, CASE WHEN v.reloptions::text ~* 'security_invoker=(t|on|y|1)' THEN me.oid ELSE v.relowner END
  FROM me, reads JOIN pg_class v ON v.oid = relation AND v.relkind = 'v'
  JOIN pg_rewrite w ON w.ev_class = v.oid AND w.ev_type = '1'
  JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = w.oid
    AND d.refclassid = 'pg_class'::regclass AND d.refobjid <> v.oid
)
SELECT top, t.oid::regclass::text, policies.permissive = 0
FROM reads JOIN pg_class t ON t.oid = relation JOIN pg_roles r ON r.oid = reader,
LATERAL (
  SELECT count(*) FILTER (WHERE polpermissive) AS permissive,
    bool_or(polpermissive AND always) AND bool_and(polpermissive OR always) AS open
  -- USING (true), as it is stored: pg_get_expr would wait for the table's lock.
  FROM pg_policy, LATERAL (SELECT polqual::text LIKE '{CONST %:constisnull false %[ 1 %') qual(always)
  WHERE polrelid = t.oid AND polcmd IN ('r', '*') AND polqual IS NOT NULL AND EXISTS (
    SELECT FROM unnest(polroles) role WHERE CASE WHEN role = 0 THEN true ELSE pg_has_role(reader, role, 'USAGE') END)
) policies
WHERE t.relrowsecurity AND NOT r.rolsuper AND NOT r.rolbypassrls AND policies.open IS NOT TRUE
  AND (t.relforcerowsecurity OR NOT pg_has_role(reader, t.relowner, 'USAGE'))
ORDER BY 2
