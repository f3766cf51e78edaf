// Imports each of Selenium IDE's example projects, and counts what Mimic plays and what it lists.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Review } from "../../extension/src/protocol.ts";
import { Home } from "../rig/home.ts";
import { ROOT } from "../rig/program.ts";
import { Rig } from "../rig/rig.ts";

const folder = process.argv[2] ?? join(ROOT, "../shared/data/side");
if (!existsSync(folder)) {
  console.log(`There are no projects in ${folder}, so nothing is imported. Name a folder of .side files.`);
  process.exit();
}
const rig = new Rig();
try {
  const rows = [];
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".side"))) {
    const home = new Home(rig);
    const said = await home.mimic("import", join(folder, file));
    const reviews = await Promise.all((await home.list()).map(({ id }) => home.json<Review>("show", id)));
    const cues = reviews.flatMap((review) => review.cues);
    const { tests }: { tests: { commands: { command: string }[] }[] } = JSON.parse(
      readFileSync(join(folder, file), "utf8"),
    );
    const told = [said, ...cues.map(({ says }) => says)].join("\n");
    // The first becomes the start, and the second an input's example.
    const silent = tests
      .flatMap(({ commands }) => commands)
      .filter(({ command }) => !["open", "store"].includes(command) && !told.includes(command));
    rows.push({
      file,
      tests: tests.length,
      imported: reviews.length,
      played: cues.filter((cue) => cue.supported).length,
      listed: said.split("\n  ").length - 1,
      "dropped in silence": silent.length,
    });
    if (silent.length > 0 || reviews.length < tests.length) process.exitCode = 1;
  }
  console.table(rows);
} finally {
  await rig.close();
}
