// What the checks share. They run from the project's root; PORTHOLE names the launcher.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const launcher = resolve(process.env.PORTHOLE ?? (process.platform === "win32" ? "porthole.cmd" : "porthole"));

export async function check(behaviour, body) {
  await body();
  console.log(`passed: ${behaviour}`);
}

/** A folder that is removed when the process ends. Its name has a space, as users' often do. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "porthole check-")));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
