-- What undo must know of the table that $1 names, as JSON that UndoTable mirrors.
SELECT json_build_object(
  'name', CASE WHEN pg_table_is_visible(c.oid) THEN c.relname ELSE n.nspname || '.' || c.relname END,
  'sqlName', format('%I.%I', n.nspname, c.relname),
  'storage', array_to_string(c.oid || ARRAY(
    SELECT pg_relation_filenode(part) FROM unnest(tree) part ORDER BY part DESC LIMIT 50), ' '),
  'bytes', (SELECT sum(relpages)::bigint * 8192 FROM pg_class WHERE oid = ANY (tree)),
  'unfit', CASE
    WHEN c.relkind NOT IN ('r', 'p') THEN 'is not an ordinary table'
    WHEN k.indkey IS NULL THEN 'has no primary key'
    WHEN NOT k.indimmediate THEN 'has a deferrable primary key'
    WHEN EXISTS (
      SELECT FROM pg_attribute a JOIN pg_type y ON y.oid = a.atttypid
      WHERE a.attrelid = c.oid AND a.attnum = ANY ((k.indkey::int2[])[0:k.indnkeyatts - 1])
        AND (y.typcategory = 'A' OR y.typname = 'jsonb')) THEN 'has an array or JSON in its primary key'
    WHEN c.relhasrules THEN 'has rules'
    WHEN row_security_active(c.oid) THEN 'has row security'
    WHEN NOT has_table_privilege(c.oid, 'SELECT') THEN 'may not be read by this role'
    WHEN c.relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid) THEN 'has inheritance children'
    ELSE '' END,
  'unusualConstraints', EXISTS (
    SELECT FROM pg_constraint WHERE (conrelid = ANY (tree) OR confrelid = ANY (tree))
      AND (NOT convalidated OR contype = 'x' OR (contype = 'f' AND condeferrable AND confdeltype <> 'a'))),
  'mayInsert', has_table_privilege(c.oid, 'INSERT'),
  'mayDelete', has_table_privilege(c.oid, 'DELETE'),
  'columns', (
    SELECT coalesce(json_agg(json_build_object(
      'name', attname,
      'type', format_type(atttypid, atttypmod),
      'key', coalesce(attnum = ANY ((k.indkey::int2[])[0:k.indnkeyatts - 1]), false),
      'generated', attgenerated <> '',
      'updatable', attidentity <> 'a' AND has_column_privilege(c.oid, attnum, 'UPDATE')) ORDER BY attnum), '[]')
    FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped),
  'triggers', (
    SELECT coalesce(json_agg(json_build_object(
      'name', t.tgname,
      'events', array_remove(ARRAY[
        CASE WHEN t.tgtype & 4 > 0 THEN 'INSERT' END,
        CASE WHEN t.tgtype & 8 > 0 THEN 'DELETE' END,
        CASE WHEN t.tgtype & 16 > 0 THEN 'UPDATE' END], NULL),
      -- A generated column changes without being set, so a trigger on one counts for any column.
      'columns', (
        SELECT CASE WHEN bool_and(attgenerated = '') THEN json_agg(attname) ELSE '[]' END
        FROM pg_attribute WHERE attrelid = t.tgrelid AND attnum = ANY (t.tgattr)))), '[]')
    FROM pg_trigger t JOIN pg_proc p ON p.oid = t.tgfoid
    WHERE t.tgrelid = ANY (tree) AND t.tgenabled IN ('O', 'A')
      AND NOT (p.pronamespace = 'pg_catalog'::regnamespace AND p.proname ~ '^RI_FKey_|^unique_key_recheck$')))
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_index k ON k.indrelid = c.oid AND k.indisprimary,
LATERAL (SELECT c.oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid) WHERE level > 0)) partitions(tree)
WHERE c.oid = to_regclass($1)
