-- The components of IndexDefinition, with a line for each term. Stored expressions are compared without their positions.
SELECT i.indrelid::regclass::text, i.indexrelid::regclass::text,
  (SELECT string_agg(concat_ws(' ', i.indkey[n], i.indclass[n], i.indcollation[n], i.indoption[n]), E'\n' ORDER BY n)
    FROM generate_series(0, i.indnkeyatts - 1) n),
  regexp_replace(concat(nullif(m.amname, 'btree'), i.indexprs::text, i.indpred::text, nullif(i.indimmediate, true),
    CASE WHEN i.indnatts > i.indnkeyatts THEN i.indkey::text END,
    nullif(to_jsonb(i) ->> 'indnullsnotdistinct', 'false')), ' :location -?\d+', '', 'g'),
  i.indisunique,
  CASE WHEN NOT (x.relispartition OR i.indisreplident OR EXISTS (SELECT FROM pg_constraint WHERE conindid = i.indexrelid))
    THEN concat('DROP INDEX ', CASE WHEN x.relkind = 'i' THEN 'CONCURRENTLY ' END, i.indexrelid::regclass) END
FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid JOIN pg_am m ON m.oid = x.relam
WHERE i.indisvalid AND i.indrelid IN (SELECT oid FROM granted)
ORDER BY 1, i.indexrelid
