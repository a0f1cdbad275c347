// The official conformance suite, on everything that each generation of the protocol requires.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { check, listen } from "./lib/check.mjs";

const here = import.meta.dirname;
const { url, stop } = await listen(["--config", join(here, "conformance/tools.toml")]);

function conform(...selection) {
  const { status, stdout, stderr } = spawnSync(
    join(here, "node_modules/.bin/conformance"),
    ["server", "--url", url.href, "--expected-failures", join(here, "conformance/expected-failures.yml"), ...selection],
    { encoding: "utf8" },
  );
  assert.equal(status, 0, stdout + stderr);
}

for (const revision of ["2025-11-25", "2026-07-28"]) {
  await check(`conformance to ${revision}, but for the expected failures`, () => conform("--requirements", revision));
}
await check("conformance of header validation, which the suite does not score yet", () =>
  conform("--scenario", "http-header-validation"),
);
await stop();
