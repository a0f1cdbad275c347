// compare_databases on a table of orders and a later state of it.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { folder, orders } from "./data.mjs";
import { porthole, withServer } from "./servers.mjs";

export const COMPARISONS = [
  { label: "SQLite, integer key", rows: 1e5, key: "integer" },
  { label: "SQLite, integer key", rows: 1e6, key: "integer" },
  { label: "SQLite, integer key", rows: 1e7, key: "integer" },
  { label: "SQLite, scattered text key", rows: 1e6, key: "text" },
  { label: "SQLite, no key", rows: 1e6, key: "none" },
  { label: "SQLite, no key", rows: 1e7, key: "none" },
  { label: "SQLite and a CSV file, with its load", rows: 1e6, key: "integer", csv: true },
];

function asCsv(file, rows) {
  const csv = join(folder, `later-${rows}`, "orders.csv");
  if (!existsSync(csv)) {
    using database = new DatabaseSync(file, { readOnly: true });
    const lines = database.prepare("SELECT concat_ws(',', id, customer_id, status, total, placed_at) AS line FROM orders").all();
    mkdirSync(dirname(csv), { recursive: true });
    writeFileSync(csv, `id,customer_id,status,total,placed_at\n${lines.map(({ line }) => line).join("\n")}\n`);
  }
  return csv;
}

/** The first call of a new server. It counts only if all three counts are right. */
export function comparison({ rows, key, csv }) {
  const later = orders(rows, key, true);
  const each = rows / 1000;
  const changed = key === "none" ? 0 : each;
  const moved = 2 * each - changed;
  return withServer(porthole("--db", `later=${csv ? asCsv(later, rows) : later}`), orders(rows, key, false), async ({ call, peak }) => {
    const expected = `{"added":${moved},"removed":${moved},"changed":${changed},`;
    const { ms } = await call("compare_databases", { other: "later", table_name: "orders" }, expected);
    return { ms, peak: peak() };
  });
}
