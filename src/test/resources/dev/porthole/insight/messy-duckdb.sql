-- messy-postgres.sql with DuckDB's functions.
CREATE SEQUENCE doses;
CREATE TABLE patient(id integer PRIMARY KEY, email text UNIQUE, city text, zip text, height text,
  tag text, stage text, born text, "Home Country" text, prefs text);
CREATE TABLE visit(id integer PRIMARY KEY, patient_id integer, state text, fee numeric, booked text,
  seen_ms bigint, touched bigint, created bigint, ended text, synced text, minutes integer, room text, payload text);
CREATE TABLE drug(drug_id integer PRIMARY KEY, name text, price numeric);
CREATE TABLE dose(id integer PRIMARY KEY DEFAULT nextval('doses'), visit_id integer, drug_id integer REFERENCES drug, units integer);
CREATE TABLE receipt(visit_id integer, total numeric);
CREATE TABLE tariff(low integer, high integer, rate numeric);
CREATE TABLE "Odd Names"("key" text, top text, "a.b" text, größe text, "use" text, gdp bigint);

INSERT INTO patient SELECT 5000 + i, 'p' || i || '@example.org',
  CASE i % 10 WHEN 0 THEN 'MÜNCHEN' WHEN 1 THEN 'München' WHEN 2 THEN 'São Paulo' WHEN 3 THEN 'New  York' WHEN 4 THEN 'New York' ELSE 'Oslo' END,
  printf('%05d', i * 7), 50 + i, 'vip', CASE i % 2 WHEN 1 THEN 'in_treatment' ELSE 'cancelled' END,
  strftime(make_date(1900 + i % 100, 1 + i % 12, 1 + i % 28), '%d.%m.%Y'), CASE i % 9 WHEN 0 THEN 'norway' || chr(9) ELSE 'Norway' END,
  json_object('lang', CASE i % 5 WHEN 0 THEN 'EN' ELSE 'en' END) FROM generate_series(1, 100) s(i);

INSERT INTO visit SELECT i, CASE WHEN i > 300 AND i % 31 = 0 THEN NULL WHEN i > 990 THEN 9999 ELSE 5001 + i * 7 % 90 END,
  CASE WHEN i % 3 = 0 THEN 'open' WHEN i > 300 AND i % 7 = 1 THEN 'DONE' WHEN i > 300 AND i % 7 = 2 THEN ' done' ELSE 'done' END,
  i % 200 + 0.5, CASE WHEN i > 300 AND i % 11 < 3 THEN strftime(t, '%d/%m/%Y') ELSE t::text END,
  secs * 1000, CASE WHEN i > 300 THEN secs * 1000 ELSE secs END, secs, strftime(t, '%Y-%m-%d %H:%M:%S'), strftime(t, '%Y-%m-%dT%H:%M:%SZ'),
  10 + i % 50, 'R' || (i % 4), CASE i WHEN 900 THEN 'n/a' ELSE i::text END
  FROM (SELECT i, 1704067200 + i * 30000 AS secs, make_timestamp(secs * 1000000) AS t FROM generate_series(1, 1000) s(i));

INSERT INTO drug VALUES (1, 'Alpha', 2.5), (2, 'Beta', 4), (3, 'Gamma', 9);
INSERT INTO dose(visit_id, drug_id, units) SELECT id, 1, 1 FROM visit UNION ALL SELECT id, 2, 2 FROM visit WHERE id > 10 UNION ALL SELECT 5000, 3, 1;
INSERT INTO receipt SELECT id, minutes * 2 FROM visit;
INSERT INTO tariff VALUES (0, 29, 1), (30, 99, 2);
INSERT INTO "Odd Names" VALUES ('on', 'on', 'on', 'on', 'on', 1500000000), ('ON', 'ON', 'ON', 'ON', 'ON', 1700000000000), ('x', 'x', 'x', 'x', 'x', 90);

CREATE VIEW visit_list(number, status, cost, day) AS SELECT id, state, fee, booked FROM visit;
CREATE VIEW done_visits AS SELECT * FROM visit WHERE state = 'done';
CREATE VIEW tidy_visits AS SELECT id, lower(trim(state)) AS state, minutes, fee * 2 AS doubled FROM visit;
CREATE VIEW dosed AS SELECT v.id, v.minutes, d.units, d.drug_id FROM visit v JOIN dose d ON d.visit_id = v.id;
