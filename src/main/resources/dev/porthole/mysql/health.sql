-- Each check gives rows of a severity, the evidence and the fix. Other sessions' SQL is not shown, as its strings may be secrets.

-- Check on MariaDB: row locks
SELECT 'CRITICAL', concat('Session ', b.trx_mysql_thread_id, ', in a transaction for ', timestampdiff(SECOND, b.trx_started, now()),
    ' s, blocks session ', group_concat(DISTINCT r.trx_mysql_thread_id), '.'), concat('KILL ', b.trx_mysql_thread_id)
FROM information_schema.innodb_lock_waits w JOIN information_schema.innodb_trx b ON b.trx_id = w.blocking_trx_id
JOIN information_schema.innodb_trx r ON r.trx_id = w.requesting_trx_id
WHERE b.trx_state <> 'LOCK WAIT' GROUP BY b.trx_mysql_thread_id, b.trx_started;

-- Check on MySQL: row locks
SELECT 'CRITICAL', concat('Session ', b.trx_mysql_thread_id, ', in a transaction for ', timestampdiff(SECOND, b.trx_started, now()),
    ' s, blocks session ', group_concat(DISTINCT r.trx_mysql_thread_id), '.'), concat('KILL ', b.trx_mysql_thread_id)
FROM performance_schema.data_lock_waits w JOIN information_schema.innodb_trx b ON b.trx_id = w.blocking_engine_transaction_id
JOIN information_schema.innodb_trx r ON r.trx_id = w.requesting_engine_transaction_id
WHERE b.trx_state <> 'LOCK WAIT' GROUP BY b.trx_mysql_thread_id, b.trx_started;

-- Check: table locks and long transactions
SELECT 'CRITICAL', concat(count(*), ' session(s), such as ', min(id), ', wait for a table''s lock, for up to ', max(time), ' s.',
    coalesce((SELECT concat(' The oldest transaction, which may hold it, is session ', trx_mysql_thread_id, '''s.') FROM information_schema.innodb_trx
      WHERE trx_mysql_thread_id <> connection_id() ORDER BY trx_started LIMIT 1), '')), ''
FROM information_schema.processlist WHERE state LIKE 'Waiting for table%lock' HAVING count(*) > 0
UNION ALL
SELECT 'WARNING', concat('Session ', trx_mysql_thread_id, ' has had a transaction open for ', timestampdiff(MINUTE, trx_started, now()),
    ' min. It keeps its locks and old row versions.'), concat('KILL ', trx_mysql_thread_id)
FROM information_schema.innodb_trx WHERE timestampdiff(SECOND, trx_started, now()) > if(trx_query IS NULL, 60, 300);

-- Check on MariaDB: connections
SELECT 'WARNING', concat('The server uses ', variable_value, ' of its ', @@max_connections, ' connections. Shrink the clients'' pools.'), ''
FROM information_schema.global_status WHERE variable_name = 'Threads_connected' AND variable_value >= 0.8 * @@max_connections;

-- Check on MySQL: connections
SELECT 'WARNING', concat('The server uses ', variable_value, ' of its ', @@max_connections, ' connections. Shrink the clients'' pools.'), ''
FROM performance_schema.global_status WHERE variable_name = 'Threads_connected' AND variable_value >= 0.8 * @@max_connections;

-- Check: AUTO_INCREMENT
SELECT if(next >= 0.9 * highest, 'CRITICAL', 'WARNING'),
  concat(table_name, '.', column_name, ' is at ', format(next - 1, 0), ' of ', format(highest, 0), '; inserts fail at the end. Widening it copies the table. Widen the columns that refer to it too, with their keys dropped meanwhile.'),
  concat('ALTER TABLE `', replace(table_name, '`', '``'), '` MODIFY `', replace(column_name, '`', '``'), '` BIGINT', if(is_unsigned, ' UNSIGNED', ''), ' NOT NULL AUTO_INCREMENT',
    if(column_comment = '', '', concat(' COMMENT ', quote(column_comment))))
FROM (
  SELECT t.table_name, c.column_name, c.column_comment, t.auto_increment AS next, column_type LIKE '%unsigned%' AS is_unsigned,
    pow(2, 8 * field(data_type, 'tinyint', 'smallint', 'mediumint', 'int') - (column_type NOT LIKE '%unsigned%')) - 1 AS highest
  FROM information_schema.tables t JOIN information_schema.columns c ON c.table_name = t.table_name
  WHERE t.table_schema = database() AND c.table_schema = database() AND extra LIKE '%auto_increment%' AND data_type LIKE '%int' AND data_type <> 'bigint') counters
WHERE next >= 0.75 * highest;

-- Check: costly statements
(SELECT 'ADVICE', concat(format(sum_timer_wait / 1e12, 1), ' s in ', format(count_star, 0), ' call(s): ', left(digest_text, 600)), ''
FROM performance_schema.events_statements_summary_by_digest
WHERE schema_name = database() AND (sum_timer_wait >= 1e12 OR avg_timer_wait >= 1e11)
  AND digest_text REGEXP '^(SELECT|WITH|INSERT|UPDATE|DELETE|REPLACE|CALL)' AND digest_text NOT LIKE '%information_schema%'
ORDER BY sum_timer_wait DESC LIMIT 5)
UNION ALL SELECT '', 'performance_schema is off', '' FROM DUAL WHERE NOT @@performance_schema;

-- Check: storage
SELECT 'ADVICE', concat(table_name, if(engine = 'MyISAM', ' is a MyISAM table: a write to it cannot be rolled back, and a crash can damage it.',
    concat(' has ', format(data_free / 1048576, 0), ' MB of free space, over half of its size. Rebuilding it copies the table.'))),
  concat('ALTER TABLE `', replace(table_name, '`', '``'), '` ENGINE = InnoDB')
FROM information_schema.tables
WHERE table_schema = database() AND (engine = 'MyISAM' OR @@innodb_file_per_table AND data_free > greatest(data_length + index_length, 32 << 20));
