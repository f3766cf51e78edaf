// What a repair by the model costs on a huge page and in a long run. The model is scripted.

import { isDeepStrictEqual } from "node:util";
import { asWrites, drain, NOTES, notes, teachNotes } from "../../redesigns/lesson.ts";
import { TWO_NEW_BUTTONS } from "../../redesigns/pages.ts";
import { Home } from "../../rig/home.ts";
import { Model } from "../../rig/model.ts";
import { Rig } from "../../rig/rig.ts";
import { ended } from "../drift/runs.ts";
import type { Part } from "./part.ts";

const LIMIT = 8192;

/** 50,000 elements, of which 10,000 are controls with long names. */
const CLUTTER = Array.from(
  { length: 5000 },
  (_, n) =>
    `<div><p><b>Item ${n}</b><i>in stock</i><span>today</span></p><p><a href="/item/${n}">Read about item ${n}, ${"and more ".repeat(12)}</a><button>Compare item ${n}</button><em>new</em><small>ok</small></p></div>`,
).join("");

export async function cost(rows: number): Promise<Part> {
  const rig = new Rig();
  try {
    const [home, model] = [new Home(rig), await Model.start(rig)];
    const site = await teachNotes(await home.startBrowser());
    home.useModel(model);
    const run = async (page: string, batch: Record<string, string>[]) => {
      await model.reset();
      await model.picks("Lodge");
      site.routes["/"] = page;
      await ended(home.spawn("run", NOTES, "--rows", rig.sheet(batch), "--json"));
      return { requests: await model.requests(), isRight: isDeepStrictEqual(drain(site), asWrites(batch)) };
    };
    const huge = await run(TWO_NEW_BUTTONS.replace("</h1>", `</h1>${CLUTTER}`), notes("a", 1));
    const bytes = Math.max(...huge.requests.map(({ body }) => Buffer.byteLength(JSON.stringify(body))));
    await home.mimic("rollback", NOTES, "1");
    const long = await run(TWO_NEW_BUTTONS, notes("b", rows));
    const outcome = (isRight: boolean) => (isRight ? "every row right" : "rows missing or wrong");
    return {
      targets: [
        {
          what: "The request about a 50,000-element page is under 8 KB",
          found: `${bytes} bytes, ${outcome(huge.isRight)}`,
          met: bytes > 0 && bytes < LIMIT && huge.isRight,
        },
        {
          what: `${rows} rows with one change make at most one call`,
          found: `${long.requests.length}, ${outcome(long.isRight)}`,
          met: long.requests.length <= 1 && long.isRight,
        },
      ],
      tables: [],
    };
  } finally {
    await rig.close();
  }
}
