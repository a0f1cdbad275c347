CREATE ROLE porthole_reader LOGIN PASSWORD 'choose a long one';
ALTER DEFAULT PRIVILEGES GRANT USAGE ON SCHEMAS TO porthole_reader;
ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO porthole_reader;
ALTER DEFAULT PRIVILEGES GRANT SELECT ON SEQUENCES TO porthole_reader;
DO $$ DECLARE t record; BEGIN
  FOR t IN SELECT oid::regclass AS name, relnamespace::regnamespace AS schema, relrowsecurity FROM pg_class
    WHERE relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND pg_has_role(relowner, 'USAGE')
      AND relnamespace::regnamespace::text !~ '^(pg_|information_schema$)'
  LOOP
    EXECUTE format('GRANT USAGE ON SCHEMA %s TO porthole_reader', t.schema);
    EXECUTE format('GRANT SELECT ON %s TO porthole_reader', t.name);
    IF t.relrowsecurity THEN
      EXECUTE format('CREATE POLICY porthole_reads ON %s FOR SELECT TO porthole_reader USING (true)', t.name);
    END IF;
  END LOOP;
END $$;
