// What one round asks of one server. Each function gives figures by name.
import { setTimeout as pause } from "node:timers/promises";
import { people, shop } from "./data.mjs";
import { median } from "./measures.mjs";
import { withServer } from "./servers.mjs";

const JOIN = `SELECT c.country, count(*) AS orders, round(sum(o.total)) AS revenue
  FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY c.country ORDER BY revenue DESC`;

async function repeated(times, ask) {
  const answers = [];
  for (let i = 1; i <= times; i++) answers.push(await ask(i));
  return { ms: median(answers.map(({ ms }) => ms)), bytes: answers[0].bytes };
}

export const onChinook = (server, file) =>
  withServer(server, file, async ({ query, schema, age, peak }) => {
    await query("SELECT count(*) AS tracks FROM Track", "3503");
    const start = age();
    const lookUp = await repeated(200, (i) => query(`SELECT * FROM Track WHERE TrackId = ${1000 + i}`, `${1000 + i}`));
    const page = await repeated(50, (i) => query(`SELECT * FROM Track WHERE TrackId > ${i} LIMIT 50`, `${i + 50}`));
    const { bytes } = await schema("PlaylistTrack");
    return { start, lookUp: lookUp.ms, page: page.ms, pageBytes: page.bytes, schemaBytes: bytes, smallPeak: peak() };
  });

export const onShop = (server, { scale = 1, together = false }) =>
  withServer(server, shop(scale), async ({ query, schema, peak }) => {
    const join = () => query(JOIN, `${50_000 * scale}`);
    await query("SELECT 1 AS one", "1");
    const firstSchema = await schema("orders");
    const nextSchema = await schema("orders");
    const lookUp = await repeated(20, (i) => query(`SELECT * FROM orders WHERE id = ${7000 + i}`, `${7000 + i}`));
    const figures = { schema: firstSchema.ms, schemaAgain: nextSchema.ms, wideLookUp: lookUp.ms, join: (await join()).ms };
    if (together) {
      const two = await Promise.all([join(), join()]);
      const [, beside] = await Promise.all([join(), pause(40).then(() => query("SELECT 1 AS one", "1"))]);
      figures.twoJoins = Math.max(...two.map(({ ms }) => ms));
      figures.beside = beside.ms;
    }
    return { ...figures, peak: peak() };
  });

export const UNDER_POLICY = [
  ["Look-up by key in another table", "SELECT * FROM visits WHERE id = 777777", "777777"],
  ["Group all of another table", "SELECT page, count(*) FROM visits GROUP BY page", "25000"],
  ["Look-up in `users` by `id`", "SELECT count(*) AS found FROM users WHERE id = 777777", "found"],
  ["Look-up in `users` by `name`, unindexed", "SELECT * FROM users WHERE name = 'user 777777'", "user 777777"],
  ["50 rows of `users`", "SELECT * FROM users LIMIT 50", "50 row"],
  ["`count(*)` of `users`", "SELECT count(*) FROM users", "1000000"],
  ["`count(DISTINCT email)`", "SELECT count(DISTINCT email) AS emails FROM users", "emails"],
];

export const onPeople = (server) =>
  withServer(server, people(), async ({ query }) => {
    await repeated(20, () => query("SELECT * FROM visits WHERE id = 1", "1"));
    const figures = {};
    for (const [name, sql, expected] of UNDER_POLICY) figures[name] = (await query(sql, expected)).ms;
    return figures;
  });
