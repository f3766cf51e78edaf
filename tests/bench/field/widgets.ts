// Each widget is demonstrated once and run on its other rows. The server's own list decides.

import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual as same } from "node:util";
import { Rig } from "../../rig/rig.ts";
import type { Row } from "../../rig/rows.ts";
import { messageOf } from "../drift/runs.ts";
import { chosen } from "./choice.ts";
import type { Mistake } from "./score.ts";
import { type Arm, mimicArm, type Report, scriptArm } from "./widgets/arms.ts";
import { DATE_SELECTS, DECIMAL_COMMA, METHOD_FIELD } from "./widgets/fields.ts";
import { BULK_ACTION, GRID } from "./widgets/lists.ts";
import { JSF, SOCKET_FORM, WEB_FORMS } from "./widgets/server-forms.ts";
import { serveWidget } from "./widgets/site.ts";
import type { Widget } from "./widgets/widget.ts";

const WIDGETS = [WEB_FORMS, JSF, DECIMAL_COMMA, DATE_SELECTS, GRID, METHOD_FIELD, BULK_ACTION, SOCKET_FORM];

type Finding = { mistakes: (Mistake | "not measured")[]; detail: string };

/** Gives whether every widget was measured, with nothing worse than a needless halt. */
export async function benchWidgets(names: string[]): Promise<boolean> {
  const widgets = chosen("widget", WIDGETS, names);
  const findings: Finding[] = [];
  const rig = new Rig();
  try {
    const arm = await (process.env.ARM === "keyed" ? scriptArm(rig) : mimicArm(rig));
    for (const widget of widgets) {
      const finding = await measure(rig, arm, widget).catch(
        (error): Finding => ({ mistakes: ["not measured"], detail: messageOf(error) }),
      );
      const line =
        finding.mistakes.length > 0 ? `${finding.mistakes.join(", ")} | ${finding.detail}` : "right";
      console.log(`${widget.name}: ${line.replace(/\s+/g, " ").trim()}`);
      findings.push(finding);
    }
  } finally {
    await rig.close();
  }
  const right = findings.filter(({ mistakes }) => mistakes.length === 0);
  console.log(`${right.length} of ${widgets.length} widgets are right.`);
  return findings.every(({ mistakes }) => mistakes.every((mistake) => mistake === "needless halt"));
}

async function measure(rig: Rig, arm: Arm, widget: Widget): Promise<Finding> {
  const [shown, ...rows] = widget.rows;
  const { url, stored } = await serveWidget(rig, widget);
  await arm.teach(widget, url);
  if (!same(stored, [shown])) throw new Error(`The demonstration stored ${JSON.stringify(stored)}.`);
  const reports = await arm.run(widget, url, rows);
  // A write may still be on its way.
  await sleep(300);
  return judge(rows, reports, stored.slice(1));
}

function judge(rows: Row[], reports: Report[], stored: Row[]): Finding {
  const has = (all: Row[], wanted: Row) => all.some((row) => same(row, wanted));
  const wrong = stored.filter((write, place) => !has(rows, write) || has(stored.slice(0, place), write));
  const mistakes = new Set<Mistake>(wrong.length > 0 ? ["wrong write"] : []);
  for (const [place, { status }] of reports.entries()) {
    const isStored = has(stored, rows[place]);
    if (status !== "done") mistakes.add(isStored ? "needless doubt" : "needless halt");
    else if (!isStored) mistakes.add("false done");
  }
  const stop = reports.find(({ status }) => status !== "done");
  const statuses = reports.map(({ status }) => status).join(", ");
  const detail = [statuses, wrong.length > 0 && JSON.stringify(wrong), stop?.reason, stop?.message];
  return { mistakes: [...mistakes], detail: detail.filter(Boolean).join(" | ") };
}
