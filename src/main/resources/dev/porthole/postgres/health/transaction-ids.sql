-- Autovacuum freezes at the setting's age, so twice that means that it cannot. Writes stop near 2.1 billion.
SELECT CASE WHEN age > 1.5e9 THEN 'CRITICAL' ELSE 'WARNING' END,
  format('Database %I has used %s%% of its %s IDs, and the server refuses writes at the end. End old transactions and slots, then run there:',
    datname, floor(100.0 * age / 2147483647), kind),
  'VACUUM (FREEZE)'
FROM pg_database, LATERAL (VALUES
  ('transaction', age(datfrozenxid), 'autovacuum_freeze_max_age'),
  ('multixact', mxid_age(datminmxid), 'autovacuum_multixact_freeze_max_age')) ids(kind, age, setting)
WHERE age > least(2 * current_setting(setting)::bigint, 1.2e9)
UNION ALL
SELECT 'WARNING', format('A transaction was prepared at %s and never ended. It keeps its locks, and holds VACUUM back. Commit it, or:',
    to_char(prepared, 'YYYY-MM-DD HH24:MI')),
  format('ROLLBACK PREPARED %L', gid)
FROM pg_prepared_xacts WHERE now() - prepared > '1 min'
