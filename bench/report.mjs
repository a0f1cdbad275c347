// Usage: node bench/report.mjs CHINOOK_FILE ROUNDS [peers] [growth] [policy]
// Runs the rounds and prints Markdown. bench/run installs what this needs.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync } from "node:fs";
import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import { join } from "node:path";
import { launcher } from "../.ci/checks/lib/check.mjs";
import { folder } from "./data.mjs";
import { median } from "./measures.mjs";
import { dbhub, porthole, toolbox } from "./servers.mjs";
import { onChinook, onPeople, onShop, UNDER_POLICY } from "./work.mjs";

const [original, rounds, ...chosen] = process.argv.slice(2);
const FEW_ROUNDS = Math.min(rounds, 3);

// Toolbox opens its file for writing.
const chinook = join(folder, "chinook.db");
mkdirSync(folder, { recursive: true });
copyFileSync(original, chinook);
chmodSync(chinook, 0o644);

/** Each contestant's medians. They take turns, and each round starts with the next of them. */
async function interleaved(rounds, contestants, work) {
  const runs = contestants.map(() => []);
  for (let round = 0; round < rounds; round++) {
    console.error(`round ${round + 1} of ${rounds}`);
    for (const turn of contestants.keys()) {
      const next = (round + turn) % contestants.length;
      runs[next].push(await work(contestants[next]));
    }
  }
  return runs.map((own) => Object.fromEntries(Object.keys(own[0]).map((name) => [name, median(own.map((run) => run[name]))])));
}

const figure = (value, unit) => `${value.toLocaleString("en", value < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 })} ${unit}`;

function table(title, header, rows) {
  const rule = header.map((_, column) => (column ? "--:" : "---"));
  console.log(`\n## ${title}\n`);
  for (const cells of [header, rule, ...rows]) console.log(`| ${cells.join(" | ")} |`);
}

// A target is a share of DBHub's figure.
const WORK = [
  ["start", "Start to first answer", "ms", 0.45],
  ["lookUp", "Look-up by key, first 200 calls", "ms", 2],
  ["page", "50 rows", "ms", 1.3],
  ["pageBytes", "50 rows, size", "bytes", 0.4],
  ["schemaBytes", "Chinook's schema, size", "bytes", 0.25],
  ["smallPeak", "Peak memory on Chinook", "MB", 0.8],
  ["schema", "Schema of the shop, first call", "ms", 1],
  ["schemaAgain", "Schema of the shop, second call", "ms", 1],
  ["wideLookUp", "Look-up by key in the shop", "ms"],
  ["join", "Join and group every order", "ms", 0.8],
  ["twoJoins", "Two of those at once", "ms", 0.6],
  ["beside", "`SELECT 1` while one runs", "ms", 0.02],
  ["peak", "Peak memory on the shop", "MB", 0.8],
];

const parts = {
  async peers() {
    const all = await interleaved(rounds, [porthole(), dbhub, toolbox], async (server) => ({
      ...(await onChinook(server, chinook)),
      ...(await onShop(server, 1)),
    }));
    const rows = WORK.map(([name, label, unit, target]) => {
      const share = all[0][name] / all[1][name];
      const verdict = target ? `${target}, ${share <= target ? "met" : "**missed**"}` : "";
      return [label, ...all.map((own) => figure(own[name], unit)), share.toPrecision(2), verdict];
    });
    table("Beside its peers", ["Work", "Porthole", "DBHub", "Toolbox", "Share of DBHub's", "Target"], rows);
  },

  async growth() {
    const [small, large] = await interleaved(FEW_ROUNDS, [1, 10], (scale) => onShop(porthole(), scale));
    const rows = WORK.filter(([name]) => name in small).map(([name, label, unit]) => [
      label,
      figure(small[name], unit),
      figure(large[name], unit),
      (large[name] / small[name]).toFixed(1),
    ]);
    table("At ten times the size", ["Work", "300 tables, 1 million orders", "3,000 tables, 10 million orders", "Factor"], rows);
  },

  async policy() {
    const masks = ["users.email", "users.email=hash", "users.id=hash"];
    const all = await interleaved(FEW_ROUNDS, [porthole(), ...masks.map((mask) => porthole("--mask", mask))], onPeople);
    const rows = UNDER_POLICY.map(([name]) => [name, ...all.map((own) => figure(own[name], "ms"))]);
    table("Access policy", ["Work", "No policy", ...masks.map((mask) => `\`--mask ${mask}\``)], rows);
  },
};

const versions = execFileSync(launcher, ["--check", "--db", chinook], { encoding: "utf8" }).split("\n")[0];
console.log(`${versions}; Node ${process.versions.node} with SQLite ${process.versions.sqlite}.`);
console.log(
  `Linux, ${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB; ` +
    `load average ${loadavg()[0].toFixed(1)} at the start. Medians of ${rounds} rounds, or of ${FEW_ROUNDS} for Porthole alone.`,
);
for (const name of chosen.length ? chosen : Object.keys(parts)) await parts[name]();
