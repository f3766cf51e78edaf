// Who does the rows after the first: Mimic, or the demonstration's own script, which shows that a page is solvable.

import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import type { RowResult } from "../../../../extension/src/protocol.ts";
import { attemptRun, rowOf } from "../../../rig/attempted-run.ts";
import { saveFixture } from "../../../rig/compiler-fixture.ts";
import { Home } from "../../../rig/home.ts";
import type { Rig } from "../../../rig/rig.ts";
import type { Row } from "../../../rig/rows.ts";
import { leaveOneBlankTab } from "../../../rig/tabs.ts";
import { messageOf } from "../../drift/runs.ts";
import { why } from "../why.ts";
import type { Widget } from "./widget.ts";

export type Report = Pick<RowResult, "reason" | "message"> & { status: RowResult["status"] | "refused" };

export type Arm = {
  teach(widget: Widget, url: string): Promise<void>;
  run(widget: Widget, url: string, rows: Row[]): Promise<Report[]>;
};

export async function mimicArm(rig: Rig): Promise<Arm> {
  const home = new Home(rig);
  const browser = await home.startBrowser({ args: ["--window-size=1366,900"] });
  return {
    async teach({ name, rows, demonstrate }, url) {
      await home.attempt("record", "cancel");
      await leaveOneBlankTab(browser);
      await browser.visit(async ({ page }) => {
        await page.goto(url);
        why(await home.teach(name, rig.sheet(rows), () => demonstrate(page, rows[0]).then(() => sleep(700))));
      });
      await saveFixture(home, "widget", name);
    },
    async run({ name }, _, rows) {
      const run = await attemptRun(home, name, "--rows", rig.sheet(rows), "--yes");
      why(run.account);
      return rows.map((_, place) => rowOf(run, place + 1) ?? { status: "refused", message: run.stderr });
    },
  };
}

export async function scriptArm(rig: Rig): Promise<Arm> {
  const browser = await chromium.launch({ executablePath: process.env.MIMIC_BROWSER });
  rig.onClose(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1366, height: 900 } });
  page.setDefaultTimeout(8000);
  const doRow = async ({ demonstrate }: Widget, url: string, row: Row) => {
    await page.goto(url);
    await demonstrate(page, row);
  };
  return {
    teach: (widget, url) => doRow(widget, url, widget.rows[0]),
    async run(widget, url, rows) {
      const reports: Report[] = [];
      for (const row of rows) {
        try {
          await doRow(widget, url, row);
          reports.push({ status: "done" });
        } catch (error) {
          reports.push({ status: "halted", message: messageOf(error) });
        }
      }
      return reports;
    },
  };
}
