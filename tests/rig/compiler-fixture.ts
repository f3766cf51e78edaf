// Saves what a test has taught as a fixture for native-host/crates/compile/tests, if MIMIC_TEST_FIXTURES names a folder.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import type { Home } from "./home.ts";
import { ROOT } from "./program.ts";

const FIRST_PORT = 8001;

/** Without this machine's folders, and with the test's servers on the same ports every time. */
function portable(text: string): string {
  const ports = new Map<string, number>();
  return text
    .replaceAll(ROOT, "/mimic")
    .replaceAll(join(tmpdir(), "mimic-"), "/temporary/mimic-")
    .replace(/\/temporary\/mimic-\w+\/\d+/g, "/temporary")
    .replace(/(127\.0\.0\.\d+|localhost)(:|%3A|%253A)(\d+)/gi, (_, host, colon, port) => {
      if (!ports.has(port)) ports.set(port, FIRST_PORT + ports.size);
      return `${host}${colon}${ports.get(port)}`;
    });
}

/** `group` begins the file's name. Nothing is saved of a workflow that was refused, or that kept no demonstration. */
export async function saveFixture(home: Home, group: string, workflow: string): Promise<void> {
  const folder = process.env.MIMIC_TEST_FIXTURES;
  if (!folder) return;
  const file = join(home.rig.folder(), "workflow.json");
  const { status } = await home.attempt("export", "--out", file, "--", workflow);
  const workflows = status === 0 ? JSON.parse(readFileSync(file, "utf8")).workflows : [];
  if (!workflows[0]?.demonstrations)
    return console.warn(`No fixture of "${workflow}": it has no demonstration.`);
  const name = `${group} ${workflow}`
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-");
  mkdirSync(resolve(ROOT, folder), { recursive: true });
  writeFileSync(
    resolve(ROOT, folder, `${name}.json.gz`),
    gzipSync(portable(JSON.stringify({ workflows })), { level: 9 }),
  );
}
