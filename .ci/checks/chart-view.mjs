// The chart's MCP Apps view in Chromium: fed by the built server, and hosted by the extension's own SDK.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { AppBridge, getToolUiResourceUri, RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/app-bridge";
import { chromium } from "playwright-core";
import { check, launcher } from "./lib/check.mjs";

// What a host must enforce on a view that declares no origins.
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";
const MARKUP = `<img src=x onerror="document.title='ran'"></td>`;
const identity = { name: "check", version: "1" };

const client = new Client(identity);
await client.connect(new StdioClientTransport({ command: launcher, env: process.env }));
const { tools } = await client.listTools();
const uri = getToolUiResourceUri(tools.find((tool) => tool.name === "chart_query"));
const [resource] = (await client.readResource({ uri })).contents;
assert.equal(resource.mimeType, RESOURCE_MIME_TYPE);

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});

/** Shows the view in a sandboxed frame, relays its messages to a host in this process, and runs a check. */
async function hosted(behaviour, body) {
  const page = await browser.newPage({ viewport: { width: 720, height: 900 } });
  const faults = [];
  page.on("pageerror", (fault) => faults.push(fault.message));
  page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith("data:") || faults.push(request.url()));

  const host = new AppBridge(null, identity, {}, { hostContext: { theme: "light" } });
  const transport = {
    start: async () => {},
    close: async () => {},
    send: (message) => page.evaluate((sent) => frames[0].postMessage(sent, "*"), message),
  };
  host.onerror = (fault) => faults.push(fault.message);
  host.onsizechange = ({ height }) =>
    page.locator("iframe").evaluate((frame, pixels) => (frame.height = pixels), height).catch(() => "the page has closed");
  const ready = new Promise((resolve) => (host.oninitialized = resolve));
  await host.connect(transport);
  await page.exposeFunction("toHost", (message) => transport.onmessage(message));
  await page.setContent(`<meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <iframe sandbox="allow-scripts" width="680" height="50"></iframe>`);
  await page.locator("iframe").evaluate((frame, html) => {
    addEventListener("message", ({ data }) => toHost(data));
    frame.srcdoc = html;
  }, resource.text);
  await ready;

  const view = page.frames()[1];
  const draw = async (sql, kind) => {
    const result = await client.callTool({ name: "chart_query", arguments: { sql, kind } });
    await host.sendToolInput({ arguments: { sql, kind } });
    await host.sendToolResult(result);
    const { text } = result.content.find((block) => block.type === "text");
    await view.waitForFunction((words) => document.querySelector("p").textContent === words, text);
    return text;
  };
  await check(behaviour, async () => {
    await body({ view, host, draw });
    await host.teardownResource({});
    assert.deepEqual(faults, []);
  });
  await page.close();
}

await hosted("the view shows the picture and its rows, and grows to fit them", async ({ view, draw }) => {
  await draw("SELECT month, revenue FROM monthly_revenue", "line");
  await view.waitForFunction(() => document.querySelector("img").naturalWidth > 0);
  await view.getByText("12 rows", { exact: true }).click();
  assert.deepEqual(await view.locator("th").allTextContents(), ["month", "revenue"]);
  assert.equal(await view.locator("td").first().innerText(), "2025-01");
  assert.equal(await view.locator("tbody tr").count(), 12);
  await view.waitForFunction(() => innerHeight > 600 && innerHeight >= document.body.offsetHeight);
  assert.ok(await view.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

await hosted("every kind is drawn, with its rows in long form or its bins", async ({ view, draw }) => {
  const byStatus = "SELECT customer_id % 5 AS x, status, count(*) AS n FROM orders GROUP BY 1, 2";
  const pictures = new Set();
  for (const [kind, sql, heading] of [
    ["bar", byStatus, ["x", "status", "n"]],
    ["line", byStatus, ["x", "status", "n"]],
    ["stacked_bar", byStatus, ["x", "status", "n"]],
    ["scatter", "SELECT orders, revenue, month FROM monthly_revenue", ["orders", "revenue", "month"]],
    ["pie", "SELECT status, count(*) AS n FROM orders GROUP BY 1", ["status", "n"]],
    ["histogram", "SELECT quantity FROM order_items", ["quantity", "rows"]],
  ]) {
    await draw(sql, kind);
    await view.waitForFunction(() => document.querySelector("img").naturalWidth === 960);
    pictures.add(await view.locator("img:visible").getAttribute("src"));
    assert.deepEqual(await view.locator("th").allTextContents(), heading);
  }
  assert.equal(pictures.size, 6);
  const counts = await view.locator("td:last-child").allTextContents();
  assert.equal(counts.map(Number).reduce((sum, count) => sum + count), 508);
});

await hosted("markup in names and values stays text", async ({ view, draw }) => {
  await draw(`SELECT '${MARKUP.replaceAll("'", "''")}', 1 AS "<b>n</b>" UNION ALL SELECT '<script>1</script>', 2`, "bar");
  assert.deepEqual(await view.locator("td").allTextContents(), [MARKUP, "1", "<script>1</script>", "2"]);
  assert.equal(await view.locator("th").last().textContent(), "<b>n</b>");
  assert.equal(await view.locator("p *, th *, td *").count(), 0);
  assert.equal(await view.title(), "Chart");
});

await hosted("a long result says that only its first rows are listed", async ({ view, draw }) => {
  await draw("SELECT order_id, quantity FROM order_items", "scatter");
  assert.equal(await view.locator("summary").textContent(), "First 200 rows");
});

await hosted("an error or a cancellation takes the picture's place", async ({ view, host, draw }) => {
  await draw("SELECT 'a', 1", "pie");
  assert.match(await draw("SELECT nothing_here, 1", "pie"), /^SQL error:/);
  assert.equal(await view.locator("img:visible, details:visible").count(), 0);
  await host.sendToolCancelled({});
  await view.getByText("cancelled").waitFor();
});

await hosted("the view follows the host's theme", async ({ view, host }) => {
  await host.sendHostContextChange({ theme: "dark" });
  await view.waitForFunction(() => getComputedStyle(document.body).color === "rgb(255, 255, 255)");
});

await browser.close();
await client.close();
