-- A clinic's records. As in a real application, the first 300 visits are clean.
CREATE TABLE patient(id INTEGER PRIMARY KEY, email TEXT UNIQUE, city TEXT, zip TEXT, height TEXT,
  tag TEXT COLLATE NOCASE, stage TEXT, born TEXT, "Home Country" TEXT, prefs TEXT);
CREATE TABLE visit(id INTEGER PRIMARY KEY, patient_id INTEGER, state TEXT, fee REAL, booked DATETIME,
  seen_ms INTEGER, touched INTEGER, created INTEGER, ended TEXT, synced TEXT, minutes INTEGER, room TEXT, payload TEXT);
CREATE TABLE dose(id INTEGER PRIMARY KEY, visit_id INTEGER REFERENCES visit, drug_id INTEGER REFERENCES drug, units INTEGER);
CREATE TABLE drug(drug_id INTEGER PRIMARY KEY, name TEXT, price REAL);
CREATE TABLE receipt(visit_id INTEGER, total REAL);
CREATE TABLE tariff(low INTEGER, high INTEGER, rate REAL);
CREATE TABLE "Odd Names"("key" TEXT, top TEXT, "a.b" TEXT, größe TEXT, "use" TEXT, gdp INTEGER);

WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 100)
INSERT INTO patient SELECT 5000 + i, 'p' || i || '@example.org',
  CASE i % 10 WHEN 0 THEN 'MÜNCHEN' WHEN 1 THEN 'München' WHEN 2 THEN 'São Paulo' WHEN 3 THEN 'New  York' WHEN 4 THEN 'New York' ELSE 'Oslo' END,
  printf('%05d', i * 7), 50 + i, iif(i % 2, 'vip', 'VIP'), iif(i % 2, 'in_treatment', 'cancelled'),
  printf('%02d.%02d.19%02d', 1 + i % 28, 1 + i % 12, i % 100), iif(i % 9, 'Norway', 'norway' || char(9)),
  iif(i = 77, '{"lang": "en", ', json_object('lang', iif(i % 5, 'en', 'EN'), 'mail', json_object('weekly', i % 2))) FROM s;

WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 1000),
  t(i, at) AS (SELECT i, 1704067200 + i * 30000 FROM s)
INSERT INTO visit SELECT i, CASE WHEN i > 300 AND i % 31 = 0 THEN NULL WHEN i > 990 THEN 9999 ELSE 5001 + i * 7 % 90 END,
  CASE WHEN i % 3 = 0 THEN 'open' WHEN i > 300 AND i % 7 = 1 THEN 'DONE' WHEN i > 300 AND i % 7 = 2 THEN ' done' ELSE 'done' END,
  iif(i > 300 AND i % 23 = 0 AND i % 3, '€1,450.00', i % 200 + 0.5),
  iif(i > 300 AND i % 11 < 3, strftime('%d/%m/%Y', at, 'unixepoch'), datetime(at, 'unixepoch')),
  at * 1000, iif(i > 300, at * 1000, at), at, datetime(at, 'unixepoch'), strftime('%Y-%m-%dT%H:%M:%SZ', at, 'unixepoch'),
  10 + i % 50, 'R' || (i % 4), iif(i = 900, 'n/a', i) FROM t;

INSERT INTO drug VALUES (1, 'Alpha', 2.5), (2, 'Beta', 4), (3, 'Gamma', 9);
INSERT INTO dose(visit_id, drug_id, units) SELECT id, 1, 1 FROM visit UNION ALL SELECT id, 2, 2 FROM visit WHERE id > 10 UNION ALL SELECT 5000, 3, 1;
INSERT INTO receipt SELECT id, minutes * 2 FROM visit;
INSERT INTO tariff VALUES (0, 29, 1), (30, 99, 2);
INSERT INTO "Odd Names" VALUES ('on', 'on', 'on', 'on', 'on', 1500000000), ('ON', 'ON', 'ON', 'ON', 'ON', 1700000000000), ('x', 'x', 'x', 'x', 'x', 90);

CREATE VIEW visit_list(number, status, cost, day) AS SELECT id, state, fee, booked FROM visit;
CREATE VIEW done_visits AS SELECT * FROM visit WHERE state = 'done';
CREATE VIEW tidy_visits AS SELECT id, lower(trim(state)) AS state, minutes, fee * 2 AS doubled FROM visit;
CREATE VIEW dosed AS SELECT v.id, v.minutes, d.units, d.drug_id FROM visit v JOIN dose d ON d.visit_id = v.id;
