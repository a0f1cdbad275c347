// Mermaid's own parser must find in schema://diagram every table, column and reference, and nothing else.
import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import mermaid from "mermaid";
import { check, launcher, scratchFolder } from "./lib/check.mjs";

const keywords = `erDiagram PK fk UK pk_id PKé one many only zero to u end style class classDef subgraph title
  direction accTitle accDescr`.split(/\s+/);
const phrases = ["direction TB", "accTitle: x", "one or many", "%%{init: {}}%%", "%% x", "<b>x</b>", "#35;", "&amp;",
  "a~b~c", "a ||--o{ b", "---", "style:#f00;", "1st", "1", "", " ", "größe", "表", "имя", "🍊", "a\u00a0b", "a\u2028b",
  "direction\u3000LR", "\ufeff", "a\u1680b"];
const symbols = [..."!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~\n\r\t"].flatMap((symbol) => [`${symbol}a`, `a${symbol}`]);
const names = [...keywords, ...phrases, ...symbols];
const quote = (name) => `"${name.replaceAll('"', '""')}"`;

const folder = scratchFolder();
const file = join(folder, "awkward.db");
const database = new DatabaseSync(file);
database.exec("BEGIN");
for (const name of names.map(quote)) {
  database.exec(`CREATE TABLE ${name}(id INTEGER PRIMARY KEY, ${name} ${name} REFERENCES ${name}, price NUMERIC(10, 2))`);
}
database.exec("CREATE VIEW broken AS SELECT * FROM gone; COMMIT");
database.close();

async function parsed(...args) {
  const client = new Client({ name: "check", version: "1" });
  await client.connect(new StdioClientTransport({ command: launcher, args, env: process.env }));
  const [{ text }] = (await client.readResource({ uri: "schema://diagram" })).contents;
  await client.close();
  const { svg, warnings } = await mermaid.render("diagram", text);
  assert.deepEqual(warnings, []);
  const drawn = (kind) => svg.split(`class="${kind}`).length - 1;
  return { tables: drawn("node "), columns: drawn("attribute-name"), references: drawn("edge relationshipLine") };
}

await check("Mermaid parses the demo's diagram", async () => {
  const { tables, references } = await parsed();
  assert.deepEqual({ tables, references }, { tables: 5, references: 3 });
});

await check(`Mermaid parses ${names.length} awkward names as tables, columns and types`, async () => {
  assert.deepEqual(await parsed("--db", file), { tables: names.length + 1, columns: names.length * 3, references: names.length });
});

await check("Mermaid parses an empty database's diagram", async () => {
  assert.equal((await parsed("--db", ":memory:")).tables, 0);
});
