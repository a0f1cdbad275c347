WITH wal AS (
  SELECT CASE WHEN pg_is_in_recovery() THEN greatest(pg_last_wal_receive_lsn(), pg_last_wal_replay_lsn()) ELSE pg_current_wal_lsn() END AS latest
)
SELECT 'WARNING', format('The replica %s is %s behind%s.', application_name, pg_size_pretty(latest - replay_lsn),
    ', or ' || nullif(date_trunc('second', replay_lag), '0')), ''
FROM wal, pg_stat_replication WHERE replay_lag > '10 s' AND latest > replay_lsn OR latest - replay_lsn > 16 << 20
UNION ALL
SELECT CASE WHEN latest - restart_lsn > 10e9 THEN 'CRITICAL' ELSE 'WARNING' END,
  format('The replication slot %s is %s and keeps %s of WAL, which can fill the disk. If nothing needs it:', slot_name,
    CASE WHEN active THEN 'behind' ELSE 'inactive' END, pg_size_pretty(latest - restart_lsn)),
  format('SELECT pg_drop_replication_slot(%L)', slot_name)
FROM wal, pg_replication_slots WHERE latest - restart_lsn > CASE WHEN active THEN 1e9 ELSE -1 END
UNION ALL
SELECT 'WARNING', format('This standby %s, so its answers can be old.%s',
    CASE WHEN paused THEN 'has paused its replay' WHEN detached THEN 'is not streaming from a primary'
      ELSE format('has %s of WAL still to replay', pg_size_pretty(latest - pg_last_wal_replay_lsn())) END,
    ' Its last transaction is from ' || to_char(pg_last_xact_replay_timestamp(), 'YYYY-MM-DD HH24:MI:SS') || '.'),
  CASE WHEN paused THEN 'SELECT pg_wal_replay_resume()' END
FROM wal, LATERAL (SELECT CASE WHEN pg_is_in_recovery() THEN pg_is_wal_replay_paused() END,
  NOT EXISTS (SELECT FROM pg_stat_wal_receiver)) standby(paused, detached)
WHERE pg_is_in_recovery() AND (paused OR detached OR latest - pg_last_wal_replay_lsn() > 16 << 20
  OR latest > pg_last_wal_replay_lsn() AND now() - pg_last_xact_replay_timestamp() > '1 min')
UNION ALL
SELECT 'WARNING', format('Archiving WAL has been failing, last at %s, so WAL piles up. See archive_command and the server''s log.',
    to_char(last_failed_time, 'YYYY-MM-DD HH24:MI')), ''
FROM pg_stat_archiver WHERE last_failed_time > coalesce(last_archived_time, '-infinity')
UNION ALL
SELECT '', 'needs pg_monitor', '' FROM pg_stat_replication WHERE state IS NULL HAVING count(*) > 0
