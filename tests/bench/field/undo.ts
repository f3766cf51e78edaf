// Updates 20 of Roundup's issues, changes one of them by hand, and undoes the run.

import { isDeepStrictEqual } from "node:util";
import type { Page } from "@playwright/test";
import { attemptRun } from "../../rig/attempted-run.ts";
import { Home } from "../../rig/home.ts";
import { Rig } from "../../rig/rig.ts";
import type { Row } from "../../rig/rows.ts";
import { ROUNDUP } from "./apps/roundup.ts";
import { sqlite } from "./databases.ts";
import { choose, follow, submit, type } from "./form-gestures.ts";
import { startServer } from "./server.ts";
import { why } from "./why.ts";

const ISSUES = "select id, _title, _priority, _status, _assignedto from _issue order by id";
const [DEMONSTRATED, ...ROWS] = Array.from({ length: 21 }, (_, place) => ({
  Issue: String(place + 20),
  Title: `Reviewed ${place + 100} & filed`,
  Priority: ["wish", "urgent", "critical"][place % 3],
  Assignee: ["dnovak", "alee", "zwang", "bchen"][place % 4],
}));
const BY_HAND = { ...ROWS[7], Title: "Changed by a colleague" };

async function update(page: Page, row: Row): Promise<void> {
  const field = (name: string) => page.locator(`.form [name="${name}"]`);
  await submit(page.locator('[name="@number"]'), row.Issue);
  await type(field("title"), row.Title);
  await choose(field("priority"), row.Priority);
  await choose(field("assignedto"), row.Assignee);
  await follow(field("submit_button"));
}

/** Gives whether the app's data is as before, apart from that one issue. */
export async function benchUndo(): Promise<boolean> {
  const rig = new Rig();
  try {
    const { url, folder } = await startServer(rig, ROUNDUP);
    const [home, issues] = [new Home(rig), () => sqlite(folder, "live", ISSUES)];
    const browser = await home.startBrowser({ args: ["--window-size=1366,900"] });
    const sheet = rig.sheet([DEMONSTRATED, ...ROWS]);
    await browser.visit(async ({ page }) => {
      await ROUNDUP.signIn(page, url);
      await page.goto(url);
      why(await home.teach("Review", sheet, () => update(page, DEMONSTRATED)));
    });
    const before = issues();
    const differing = () => issues().filter((issue, place) => !isDeepStrictEqual(issue, before[place]));
    const run = await attemptRun(home, "Review", "--rows", sheet);
    const updated = differing().length;
    await browser.visit(({ page }) => update(page, BY_HAND));
    const changed = issues().filter(({ id }) => String(id) === BY_HAND.Issue);
    why(`${run.account}\n${(await home.attempt("undo", run.id ?? "")).stdout}`);
    const left = differing();
    console.log(`The run changed ${updated} issues. After undoing it, these differ: ${JSON.stringify(left)}`);
    return updated === ROWS.length && isDeepStrictEqual(left, changed) && changed[0]._title === BY_HAND.Title;
  } finally {
    await rig.close();
  }
}
