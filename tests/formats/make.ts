// Writes an archive for native-host/tests/formats from a real browser's work. See docs/building.md.

import { execFileSync } from "node:child_process";
import { copyFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { HistoryEntry, ScheduleListing } from "../../extension/src/protocol.ts";
import { NOTES, notes, teachNotes } from "../redesigns/lesson.ts";
import { NOTE_FORM } from "../redesigns/pages.ts";
import { Home } from "../rig/home.ts";
import { Rig } from "../rig/rig.ts";
import { Sandbox } from "../rig/sandbox.ts";

const rig = new Rig();
try {
  const [home, sandbox] = [new Home(rig), await Sandbox.start(rig)];
  const browser = await home.startBrowser();
  const leads = sandbox.sheet([...sandbox.leads.slice(0, 3), sandbox.traps[0]]);
  await browser.visit(async ({ page }) => {
    await page.goto(`${sandbox.url}/network/sign-in`);
    await home.teach("Outreach", leads, async () => {
      await sandbox.signIn(page);
      await sandbox.message(page, sandbox.leads[0]);
    });
  });
  const site = await teachNotes(browser);
  await home.mimic("outcome", NOTES, "known", "--says", "That note is there already");
  await home.mimic("input", NOTES, "Note", "--as", "text");
  await home.mimic("set", NOTES, "--once-per", "Name", "--daily-cap", "500");
  await home.mimic("duplicate", NOTES);
  await home.mimic("rollback", NOTES, "2");

  site.routes["/"] = NOTE_FORM.replace(">Save<", ">Save note<");
  await home.run(NOTES, "--rows", rig.sheet(notes("a", 2)));
  site.routes[`POST ${site.writes[0].path}`] = (_, __, response) => response.writeHead(500).end();
  await home.run(NOTES, "--rows", rig.sheet(notes("a", 4)), "--limit", "1");
  await home.run("Outreach", "--rows", leads, "--limit", "3");
  await home.mimic("schedule", "add", "Outreach", "0 9 29 2 *", "--rows", leads);
  await browser.stop();

  // Sentences that are made as they are printed may be reworded.
  const stored: Record<string, (entries: never[]) => unknown> = {
    history: (entries: HistoryEntry[]) => entries.map(({ diff: _, ...entry }) => entry),
    schedule: (entries: ScheduleListing[]) =>
      entries.map(({ id, workflow, when, sheet }) => ({ id, workflow, when, sheet })),
  };
  const runs = ["r1", "r2", "r3"];
  const commands = [];
  for (const words of [
    ["list"],
    ["runs"],
    ["schedule", "list"],
    ["history", NOTES],
    ["history", "Outreach"],
    ...runs.map((run) => ["report", run]),
  ]) {
    const printed = await home.json<never[]>(...words);
    commands.push({ arguments: words, printed: stored[words[0]]?.(printed) ?? printed });
  }
  const plans = { r1: { done: 2, new: 0 }, r2: { done: 2, uncertain: 1, new: 1 }, r3: { done: 3, new: 1 } };
  writeFileSync(join(home.path, "expected.json"), JSON.stringify({ commands, plans }, null, 1));
  copyFileSync(await home.export(), join(home.path, "export.json"));
  execFileSync(
    "python3",
    ["-m", "zipfile", "-c", resolve(process.argv[2]), "mimic.redb", "export.json", "expected.json"],
    { cwd: home.path },
  );
} finally {
  await rig.close();
}
