// How long the side panel takes to show a small library and a large one.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { Home } from "../../rig/home.ts";
import { formJob } from "./jobs.ts";
import { atMost, median, type Part, timed } from "./part.ts";
import { WORKFLOW } from "./race.ts";

const SIZES = [10, 1000];

const sorted = (_: string, value: unknown) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

export const library: Part = async (rig, { rounds }) => {
  const [job, teacher] = [await formJob(rig), new Home(rig)];
  const browser = await teacher.startBrowser();
  await browser.visit(async ({ page }) => {
    await job.arrive(page);
    await teacher.teach(WORKFLOW, rig.sheet(job.rows), () => job.show(page, job.rows[0]));
  });
  await browser.stop();
  const file = JSON.parse(readFileSync(await teacher.export("--no-page-text"), "utf8"));

  const panels = [];
  for (const size of SIZES) {
    const home = new Home(rig);
    const workflows = Array.from({ length: size }, (_, place) => ({
      ...file.workflows[0],
      id: crypto.randomUUID(),
      name: `Starter ${place}`,
    }));
    const checksum = createHash("sha256").update(JSON.stringify(workflows, sorted)).digest("hex");
    await home.mimic("import", rig.file("library.json", JSON.stringify({ ...file, workflows, checksum })));
    panels.push((await (await home.startBrowser()).person({ panel: true })).panel.page);
  }
  const laps = SIZES.map((): number[] => []);
  for (let round = 0; round < rounds * 3; round++) {
    for (const [place, panel] of panels.entries()) {
      laps[place].push(
        await timed(async () => {
          await panel.reload({ waitUntil: "commit" });
          await panel.waitForFunction(() => document.body?.textContent?.includes("Starter 0"), null, {
            polling: 2,
          });
        }),
      );
    }
  }
  const [few, many] = laps.map(median);
  return {
    table: {
      title: "Opening the library",
      columns: ["Workflows", "ms"],
      rows: SIZES.map((size, place) => [String(size), median(laps[place]).toFixed(0)]),
    },
    targets: [atMost("The library with 1,000 workflows, time against 10", many / few, 1.2)],
  };
};
