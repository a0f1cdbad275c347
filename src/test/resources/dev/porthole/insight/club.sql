-- A club's records: clean data, on which a query goes wrong by its own mistake. Every engine runs
-- this as it is, once the test has put that engine's literal in the place of each BLOB(hex).
CREATE TABLE team(id integer PRIMARY KEY, code text, city text, budget integer);
CREATE TABLE member(id integer PRIMARY KEY, team_id integer REFERENCES team, team_code text, sex text,
  paid integer, role text, score integer, joined text);
CREATE TABLE badge(id integer PRIMARY KEY, member_id integer, title text, won date, day text);
CREATE TABLE trophy(id integer PRIMARY KEY, member_id integer REFERENCES member, points integer);
CREATE TABLE penalty(member_id integer);
CREATE TABLE shop(name text, extra json);
CREATE TABLE post(id integer PRIMARY KEY, deleted_at text);
CREATE TABLE patch(id integer PRIMARY KEY, deleted integer);
CREATE TABLE topic(id integer PRIMARY KEY, is_deleted boolean);
CREATE TABLE page_view(id integer PRIMARY KEY, seen_time bigint, created_ticks bigint, julian_date double precision, safari_time bigint);
CREATE TABLE znote(z_pk integer PRIMARY KEY, z_ent integer, zcreated bigint);
CREATE TABLE doc(uuid bytea, body bytea);

INSERT INTO team VALUES (1, 'AA', 'Oslo', 5), (2, 'BB', 'Lyon', 9), (3, 'CC', 'Oslo', 7);
INSERT INTO member VALUES
  (1, 2, ' BB', 'M', 0, 'coach', 1, '2023-01-15 10:00:00'), (2, 3, ' CC', 'F', 0, 'player', 2, '2023-02-15 10:00:00'),
  (3, 1, ' AA', 'M', 0, 'player', 3, '2023-03-15 10:00:00'), (4, 2, ' BB', 'F', 0, NULL, 4, '2023-04-15 10:00:00'),
  (5, 3, ' CC', 'M', 1, 'coach', 5, '2023-05-15 10:00:00'), (6, 1, ' AA', 'F', 0, 'player', 6, '2023-06-15 10:00:00'),
  (7, 2, ' BB', 'M', 0, 'player', 7, '2024-07-15 10:00:00'), (8, 3, ' CC', 'F', 0, NULL, 8, '2024-08-15 10:00:00'),
  (9, 1, ' AA', 'M', 0, 'coach', 9, '2024-09-15 10:00:00'), (10, 2, ' BB', 'F', 1, 'player', 10, '2024-10-15 10:00:00'),
  (11, 3, ' CC', 'M', 0, 'player', 10, '2024-11-15 10:00:00'), (12, 1, ' AA', 'F', 0, NULL, 10, '2024-12-15 10:00:00');
INSERT INTO badge VALUES (1, 7, 'First steps!', '2023-05-01', '2024-06-01'), (2, 9, 'Ten games', '2024-05-01', '2024-06-02');
INSERT INTO trophy VALUES (1, 2, NULL), (2, 3, NULL);
INSERT INTO shop VALUES ('Пекарня Нива', '{"utm": {"source": "mail"}, "userId": 4}'), ('Старая пекарня', '{}'), ('ПЕКАРНЯ 24', NULL);
INSERT INTO post VALUES (1, NULL), (2, '2025-01-01'), (3, NULL);
INSERT INTO patch VALUES (1, 1), (2, 7);
INSERT INTO topic VALUES (1, FALSE), (2, TRUE);
INSERT INTO page_view VALUES (1, 13380249600000000, 638528400000000000, 2460462.5, 531955414);
INSERT INTO znote VALUES (1, 1, 757468800), (2, 1, 757555200);
INSERT INTO doc VALUES (BLOB(123e4567e89b12d3a456426614174000), BLOB(6b65707420696e207468652077617265686f757365));
