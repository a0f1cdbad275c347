// The official TypeScript clients of both generations, driving the built server.
import assert from "node:assert/strict";
import { Client as NewClient, StreamableHTTPClientTransport as NewHttp } from "@modelcontextprotocol/client";
import { StdioClientTransport as NewStdio } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OldHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { check, launcher, listen } from "./lib/check.mjs";

const identity = { name: "check", version: "1" };
const pinned = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
const options = ["--timeout", "4"];
const stdio = { command: launcher, args: options, env: process.env };

async function converse(client, transport) {
  const faults = [];
  client.onerror = (fault) => faults.push(fault);
  await client.connect(transport);
  const query = (sql) => client.callTool({ name: "execute_query", arguments: { sql, format: "json" } });
  const rows = async (sql) => JSON.parse((await query(sql)).content[0].text).rows;

  assert.match(client.getInstructions(), /schema/);
  const { tools } = await client.listTools();
  assert.equal(tools.find((tool) => tool.name === "execute_query").annotations.readOnlyHint, true);

  const refused = await query("DELETE FROM customers");
  assert.equal(refused.isError, true);
  assert.match(refused.content[0].text, /^Blocked:/);
  assert.deepEqual(await rows("SELECT count(*), 'é' FROM customers"), [[40, "é"]]);

  const numbers = [...Array(20).keys()];
  assert.deepEqual((await Promise.all(numbers.map((n) => rows(`SELECT ${n}`)))).flat(2), numbers);

  const endless = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT count(*) FROM c";
  assert.match((await query(endless)).content[0].text, /^Timed out:/);

  const { resources } = await client.listResources();
  assert.ok(resources.some((resource) => resource.uri === "schema://database"));
  const { contents } = await client.readResource({ uri: "schema://database" });
  assert.match(contents[0].text, /CREATE TABLE customers/);

  assert.deepEqual(faults, []);
  await client.close();
}

await check("the 1.x client on stdio", () => converse(new OldClient(identity), new OldStdio(stdio)));
await check("the 2.x client on stdio, with a handshake", () => converse(new NewClient(identity), new NewStdio(stdio)));
await check("the 2.x client on stdio, in 2026-07-28", () => converse(new NewClient(identity, pinned), new NewStdio(stdio)));

// Node starts a .cmd file only through a shell, and Windows has no SIGTERM.
if (process.platform !== "win32") {
  const { url, stop } = await listen(options, "sesame");
  const bearer = { requestInit: { headers: { Authorization: "Bearer sesame" } } };
  await check("the 1.x client on HTTP", () => converse(new OldClient(identity), new OldHttp(url, bearer)));
  await check("the 2.x client on HTTP, with a handshake", () => converse(new NewClient(identity), new NewHttp(url, bearer)));
  await check("the 2.x client on HTTP, in 2026-07-28", () => converse(new NewClient(identity, pinned), new NewHttp(url, bearer)));
  assert.equal(await stop(), 0);
}
