// A CSV file of orders, through Porthole and through DuckDB's own shell.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { folder } from "./data.mjs";
import { median } from "./measures.mjs";
import { porthole, withServer } from "./servers.mjs";

const shell = (sql) => execFileSync("duckdb", ["-list", "-c", sql], { encoding: "utf8" });
const groupBy = (column, table) => `SELECT ${column}, count(*), sum(amount), sum(count(*)) OVER () FROM ${table} GROUP BY 1 ORDER BY 1`;
const LATER = ["country", "quantity", "year(day)", "product", "status"];

/** Eight columns, about 70 bytes a row. */
function orders(rows) {
  const file = join(folder, `orders${rows}.csv`);
  if (!existsSync(file)) {
    shell(`COPY (SELECT i AS id, hash(i) % 100000 AS customer, DATE '2020-01-01' + (i % 2000)::INT AS day,
      ['paid', 'open', 'refunded'][(1 + hash(i, 1) % 3)::INT] AS status, 'Country ' || hash(i, 2) % 40 AS country,
      'Product number ' || hash(i, 3) % 500 AS product, 1 + i % 9 AS quantity, (hash(i, 4) % 100000 / 100)::DECIMAL(9, 2) AS amount
      FROM range(${rows}) t(i)) TO '${file}'`);
  }
  return file;
}

export const shellVersion = () => shell("SELECT version()").trim().split("\n").at(-1);

/** The shell is started for each query, and reads the file each time. */
export function inShell(rows) {
  const file = orders(rows);
  const time = (column) => {
    const began = performance.now();
    assert.ok(shell(groupBy(column, `'${file}'`)).includes(`|${rows}`));
    return performance.now() - began;
  };
  return { first: time("status"), later: median(LATER.map(time)) };
}

export const inPorthole = (rows) =>
  withServer(porthole(), orders(rows), async ({ query, peak }) => {
    const time = async (column) => (await query(groupBy(column, `orders${rows}`), `| ${rows} |`)).ms;
    const first = await time("status");
    const later = [];
    for (const column of LATER) later.push(await time(column));
    return { first, later: median(later), peak: peak() };
  });
