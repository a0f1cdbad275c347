-- The sessions that may have kept a statement waiting: those with a lock that conflicts with a read, or if $2 is true with
-- a write. $1 is the statement's words. A lock on a relation that they name comes first, then a lock that is held.
-- Of these the oldest transaction comes first, since whoever blocked the statement has outlasted its wait.
WITH locks AS (
  SELECT l.pid, l.granted, l.mode, l.relation, c.relname = ANY ($1::name[]) AS named
  FROM pg_locks l JOIN pg_class c ON c.oid = l.relation
  WHERE l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND l.pid IS DISTINCT FROM pg_backend_pid() AND c.relkind NOT IN ('i', 'I', 't')
    AND (l.mode = 'AccessExclusiveLock' OR $2 AND l.granted AND l.mode <> 'SIReadLock')
)
SELECT l.pid, l.granted, l.relation::regclass::text, l.mode
FROM locks l LEFT JOIN pg_stat_activity a USING (pid)
ORDER BY l.mode = 'AccessShareLock', NOT l.named, NOT l.granted, l.mode IN ('RowShareLock', 'RowExclusiveLock'),
  age(a.backend_xid) DESC NULLS LAST, a.xact_start
LIMIT 1
