-- messy.sql where types are strict. The test's database compares text exactly, as the other engines do.
CREATE TABLE patient(id integer PRIMARY KEY, email varchar(99) UNIQUE, city text, zip text, height text,
  tag text, stage text, born text, "Home Country" text, prefs text);
CREATE TABLE visit(id integer PRIMARY KEY, patient_id integer, state text, fee decimal(9, 1), booked text,
  seen_ms bigint, touched bigint, created bigint, ended text, synced text, minutes integer, room text, payload text);
CREATE TABLE drug(drug_id integer PRIMARY KEY, name text, price decimal(9, 1));
CREATE TABLE dose(id integer AUTO_INCREMENT PRIMARY KEY, visit_id integer, drug_id integer REFERENCES drug(drug_id), units integer);
CREATE TABLE receipt(visit_id integer, total decimal(9, 1));
CREATE TABLE tariff(low integer, high integer, rate decimal(9, 1));
CREATE TABLE "Odd Names"("key" text, top text, "a.b" text, größe text, "use" text, gdp bigint);

INSERT INTO patient WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 100)
SELECT 5000 + i, concat('p', i, '@example.org'),
  CASE i % 10 WHEN 0 THEN 'MÜNCHEN' WHEN 1 THEN 'München' WHEN 2 THEN 'São Paulo' WHEN 3 THEN 'New  York' WHEN 4 THEN 'New York' ELSE 'Oslo' END,
  lpad(i * 7, 5, '0'), 50 + i, 'vip', if(i % 2, 'in_treatment', 'cancelled'),
  concat(lpad(1 + i % 28, 2, '0'), '.', lpad(1 + i % 12, 2, '0'), '.', 1900 + i % 100), if(i % 9, 'Norway', concat('norway', char(9 USING utf8mb4))),
  json_object('lang', if(i % 5, 'en', 'EN')) FROM s;

INSERT INTO visit WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 1000),
  times AS (SELECT i, 1704067200 + i * 30000 AS at, TIMESTAMP '2024-01-01 00:00:00' + INTERVAL i * 30000 SECOND AS t FROM s)
SELECT i, CASE WHEN i > 300 AND i % 31 = 0 THEN NULL WHEN i > 990 THEN 9999 ELSE 5001 + i * 7 % 90 END,
  CASE WHEN i % 3 = 0 THEN 'open' WHEN i > 300 AND i % 7 = 1 THEN 'DONE' WHEN i > 300 AND i % 7 = 2 THEN ' done' ELSE 'done' END,
  i % 200 + 0.5, date_format(t, if(i > 300 AND i % 11 < 3, '%d/%m/%Y', '%Y-%m-%d %T')),
  at * 1000, if(i > 300, at * 1000, at), at, date_format(t, '%Y-%m-%d %T'), date_format(t, '%Y-%m-%dT%TZ'),
  10 + i % 50, concat('R', i % 4), if(i = 900, 'n/a', i) FROM times;

INSERT INTO drug VALUES (1, 'Alpha', 2.5), (2, 'Beta', 4), (3, 'Gamma', 9);
INSERT INTO dose(visit_id, drug_id, units) SELECT id, 1, 1 FROM visit UNION ALL SELECT id, 2, 2 FROM visit WHERE id > 10 UNION ALL SELECT 5000, 3, 1;
INSERT INTO receipt SELECT id, minutes * 2 FROM visit;
INSERT INTO tariff VALUES (0, 29, 1), (30, 99, 2);
INSERT INTO "Odd Names" VALUES ('on', 'on', 'on', 'on', 'on', 1500000000), ('ON', 'ON', 'ON', 'ON', 'ON', 1700000000000), ('x', 'x', 'x', 'x', 'x', 90);

CREATE VIEW visit_list(number, status, cost, day) AS SELECT id, state, fee, booked FROM visit;
CREATE VIEW done_visits AS SELECT * FROM visit WHERE state = 'done';
CREATE VIEW tidy_visits AS SELECT id, lower(trim(state)) AS state, minutes, fee * 2 AS doubled FROM visit;
CREATE VIEW dosed AS SELECT v.id, v.minutes, d.units, d.drug_id FROM visit v JOIN dose d ON d.visit_id = v.id;
