// What a recording adds to each input event on a large page, and what an idle Mimic adds.

import type { Page } from "@playwright/test";
import { Home } from "../../rig/home.ts";
import { serveSite } from "../../rig/site.ts";
import { Cdp } from "./cdp.ts";
import { ordersPage } from "./finding.ts";
import { atMost, type Part, percentile } from "./part.ts";

/** Five elements each. */
const ROWS = 10_000;
const EVENTS = [
  "pointerover",
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "keydown",
  "beforeinput",
  "input",
];

// The page listens before Mimic does and again after it.
const STOPWATCH = `<script>const laps = []; let began;
for (const type of ${JSON.stringify(EVENTS)}) {
  addEventListener(type, () => { began = performance.now(); }, true);
  document.addEventListener(type, () => laps.push(performance.now() - began), true);
}</script>`;

async function work(page: Page): Promise<number[]> {
  await page.evaluate("laps.length = 0");
  for (let row = 0; row < 10; row++) {
    await page.locator("input").click();
    await page.keyboard.type("fragile");
    await page.locator(`[data-id="${500 + row}"] button`).click();
  }
  return page.evaluate("laps");
}

export const recording: Part = async (rig) => {
  const site = await serveSite(rig, { "/": ordersPage(ROWS) + STOPWATCH, "/idle": ordersPage(1) });
  const home = new Home(rig);
  const browser = await home.startBrowser();
  const { page } = await browser.person();
  await page.goto(site.url);
  const idle = await work(page);
  await home.mimic("record", "start");
  const recorded = await work(page);
  await home.mimic("record", "cancel");

  await (await page.context().newPage()).goto(`${site.url}/idle`);
  const cdp = await Cdp.connect(browser.debugUrl, (_, url) => url.endsWith("/idle"));
  let worlds = 0;
  cdp.socket.on("message", (data: Buffer) => {
    worlds += Number(String(data).includes('"origin":"chrome-extension:'));
  });
  await cdp.send("Runtime.enable");
  cdp.socket.close();

  const line = (name: string, laps: number[]) => [
    name,
    String(laps.length),
    ...[0.5, 0.95, 1].map((share) => percentile(laps, share).toFixed(1)),
  ];
  return {
    table: {
      title: "Recording on 50,000 elements: ms per event",
      columns: ["Mimic is", "Events", "Median", "95th percentile", "Longest"],
      rows: [line("idle", idle), line("recording", recorded)],
    },
    targets: [
      atMost(
        "Recording adds, at the 95th percentile",
        percentile(recorded, 0.95) - percentile(idle, 0.95),
        8,
        " ms",
      ),
      { what: "An idle Mimic has no script in a page", found: String(worlds), met: worlds === 0 },
    ],
  };
};
