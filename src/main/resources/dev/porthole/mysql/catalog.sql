-- The URL's database, as rows of JSON: what the row is about, its table, its place in the order, and then its facts.
-- Each %1$s is a condition on the table's name, or nothing.
SELECT json_array('table', table_name, '', table_type, engine, table_comment, table_rows, data_length, create_options, table_collation)
FROM information_schema.tables WHERE table_schema = database() %1$s
UNION ALL SELECT json_array('column', table_name, lpad(ordinal_position, 4, '0'), column_name, concat(column_type), is_nullable,
  concat(column_default), extra, concat(generation_expression), collation_name, concat(column_comment))
FROM information_schema.columns WHERE table_schema = database() %1$s
UNION ALL SELECT json_array('index', table_name, lpad(seq_in_index, 4, '0'), index_name, non_unique, column_name, sub_part, collation, index_type)
FROM information_schema.statistics WHERE table_schema = database() %1$s
UNION ALL SELECT json_array('key', table_name, lpad(ordinal_position, 4, '0'), constraint_name, column_name,
  if(referenced_table_schema = database(), referenced_table_name, concat(referenced_table_schema, '.', referenced_table_name)), referenced_column_name)
FROM information_schema.key_column_usage WHERE table_schema = database() AND referenced_table_name IS NOT NULL %1$s
UNION ALL SELECT json_array('actions', table_name, '', constraint_name, delete_rule, update_rule)
FROM information_schema.referential_constraints WHERE constraint_schema = database() %1$s
UNION ALL SELECT json_array('view', table_name, '', view_definition)
FROM information_schema.views WHERE table_schema = database() %1$s
UNION ALL SELECT json_array('trigger', table_name, trigger_name, action_timing, event_manipulation, action_statement)
FROM (SELECT *, event_object_table AS table_name FROM information_schema.triggers WHERE event_object_schema = database()) t WHERE true %1$s
UNION ALL SELECT json_array('check', table_name, constraint_name, check_clause)
FROM %2$s WHERE constraint_schema = database() %1$s
