-- The components of UnindexedKey, for tables of $1 rows or more. An index that starts with any column of the key will do.
SELECT t.oid::regclass::text, columns, k.confrelid::regclass::text, t.rows,
  format('CREATE INDEX CONCURRENTLY ON %s %s', t.oid::regclass, columns)
FROM pg_constraint k JOIN granted t ON t.oid = k.conrelid,
  LATERAL (SELECT '(' || string_agg(quote_ident(attname), ', ' ORDER BY array_position(k.conkey, attnum)) || ')'
    FROM pg_attribute WHERE attrelid = t.oid AND attnum = ANY (k.conkey)) key(columns)
WHERE k.contype = 'f' AND t.relkind = 'r' AND t.rows >= $1
  -- A key to a partitioned table has a copy for each partition.
  AND NOT EXISTS (SELECT FROM pg_constraint WHERE oid = k.conparentid AND conrelid = k.conrelid)
  AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = t.oid AND indisvalid AND indkey[0] = ANY (k.conkey)
    AND (indpred IS NULL OR indpred::text ~ ('^\{NULLTEST .* :varattno ' || indkey[0] || ' .* :nulltesttype 1 ')))
