// What the checks share. They run from the project's root; PORTHOLE names the launcher.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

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

/** Serves HTTP on a free loopback port. `stop` sends SIGTERM and gives the exit code. */
export async function listen(args = [], token = "") {
  const env = { ...process.env, PORTHOLE_TOKEN: token };
  const server = spawn(launcher, ["--http", "0", ...args], { env, stdio: ["ignore", "inherit", "pipe"] });
  process.on("exit", () => server.kill());
  const exited = once(server, "exit");
  const url = await new Promise((found, failed) => {
    exited.then(() => failed(new Error("the server ended before it listened")));
    createInterface(server.stderr).on("line", (line) => {
      const greeting = line.match(/serving MCP at (\S+)/);
      if (greeting) found(new URL(greeting[1]));
      else console.error(line);
    });
  });
  return { url, pid: server.pid, stop: () => (server.kill(), exited.then(([code]) => code)) };
}
