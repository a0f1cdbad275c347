-- What a call must know about the server and the role, and the settings that it runs under.
-- $2 is a time that no call outlasts. The rest is what the connection string or the environment
-- asks for, or empty: $1 a time zone, $3 a DateStyle, $4 a search path, and $5 whether it is read-only.
SELECT
  pg_catalog.current_setting('server_version'),
  pg_catalog.concat_ws(' ', pg_catalog.pg_postmaster_start_time(), pg_catalog.txid_current_snapshot()),
  session_user::text,
  (
    -- MEMBER, not USAGE: a NOINHERIT member is one SET ROLE away from the same powers.
    SELECT CASE WHEN r.rolname = session_user THEN '' ELSE 'is a member of ' || r.rolname || ', which ' END || power
    FROM pg_catalog.pg_roles r, LATERAL (SELECT CASE
      WHEN r.rolsuper THEN 'is a superuser'
      WHEN r.rolname IN ('rds_superuser', 'cloudsqlsuperuser', 'azure_pg_admin') THEN 'administers the server'
      WHEN r.rolname = 'pg_execute_server_program' THEN 'can run programs on the server'
      WHEN r.rolname = 'pg_signal_backend' THEN 'can end other roles'' sessions'
      WHEN r.rolcreaterole THEN 'can create roles'
      WHEN r.rolreplication THEN 'can replicate the server'
      WHEN r.rolname IN ('pg_read_server_files', 'pg_write_server_files') OR EXISTS (
        SELECT FROM pg_catalog.pg_proc p
        WHERE p.proname IN ('pg_read_file', 'pg_read_binary_file', 'lo_import', 'lo_export', 'pg_file_write')
          AND p.pronamespace = 'pg_catalog'::pg_catalog.regnamespace
          AND pg_catalog.has_function_privilege(r.oid, p.oid, 'EXECUTE')
      ) THEN 'can reach the server''s files'
    END) powers(power)
    WHERE pg_catalog.pg_has_role(session_user, r.oid, 'MEMBER') AND power IS NOT NULL
    ORDER BY r.rolname <> session_user, r.rolname
    LIMIT 1
  ),
  (extract(epoch FROM pg_catalog.current_setting('statement_timeout')::interval) * 1000)::bigint,
  (extract(epoch FROM pg_catalog.current_setting('lock_timeout')::interval) * 1000)::bigint,
  pg_catalog.set_config('TimeZone', coalesce(nullif($1, ''), pg_catalog.current_setting('TimeZone')), true),
  -- The driver needs ISO output, and asks for it at login. That keeps the order of day and month from
  -- postgresql.conf, but overrules one that is set on the role or the database.
  pg_catalog.set_config('DateStyle', (
    SELECT CASE
      WHEN style ~* 'ymd' THEN 'ISO, YMD'
      WHEN style ~* 'mdy|us|noneuro' THEN 'ISO, MDY'
      WHEN style ~* 'dmy|euro|german' THEN 'ISO, DMY'
      ELSE 'ISO'
    END
    FROM coalesce(nullif($3, ''), (
      SELECT setting
      FROM pg_catalog.pg_db_role_setting s, pg_catalog.unnest(s.setconfig) setting
      WHERE setting ILIKE 'datestyle=%'
        AND s.setrole IN (0, (SELECT oid FROM pg_catalog.pg_roles WHERE rolname = session_user))
        AND s.setdatabase IN (0, (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database()))
      ORDER BY s.setrole = 0, s.setdatabase = 0
      LIMIT 1
    )) style), true),
  CASE WHEN $4 <> '' THEN pg_catalog.set_config('search_path', $4, true) END,
  CASE WHEN $5 THEN pg_catalog.set_config('transaction_read_only', 'on', true) END,
  -- A laptop that falls asleep during a call must not leave its locks behind.
  pg_catalog.set_config('idle_in_transaction_session_timeout',
    coalesce(nullif(pg_catalog.current_setting('idle_in_transaction_session_timeout'), '0'), $2), true),
  -- The lexer counts on this.
  pg_catalog.set_config('standard_conforming_strings', 'on', true),
  pg_catalog.set_config('bytea_output', 'hex', true),
  pg_catalog.set_config('extra_float_digits', '3', true),
  -- Compiling a plan cannot be interrupted, and rarely pays within a call's time.
  pg_catalog.set_config('jit', 'off', true),
  pg_catalog.set_config('client_min_messages', 'error', true),
  pg_catalog.concat_ws(' ', pg_catalog.pg_backend_pid(), extract(epoch FROM pg_catalog.pg_postmaster_start_time()))
