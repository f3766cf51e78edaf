// The same steps by selector, played as bare debugger input and by `@puppeteer/replay`.

import { createRunner, PuppeteerRunnerExtension, parse } from "@puppeteer/replay";
import puppeteer from "puppeteer-core";
import { Cdp } from "./cdp.ts";
import { timed } from "./part.ts";

export type Move =
  | { open: string }
  | { click: string; loads?: boolean }
  | { type: string; text: string; submits?: boolean }
  | { choose: string; value: string }
  | { sees: string };

const element = (selector: string) => `document.querySelector(${JSON.stringify(selector)})`;

async function bare(cdp: Cdp, move: Move): Promise<void> {
  const loaded = cdp.next("Page.loadEventFired");
  if ("open" in move) {
    await Promise.all([cdp.send("Page.navigate", { url: move.open }), loaded]);
  } else if ("click" in move) {
    const at = await cdp.evaluate<object>(
      `{ const e = ${element(move.click)}; e.scrollIntoViewIfNeeded(); const r = e.getBoundingClientRect(); ({ x: r.x + r.width / 2, y: r.y + r.height / 2 }) }`,
    );
    const mouse = (type: string, button: string) =>
      cdp.send("Input.dispatchMouseEvent", { type, button, clickCount: 1, ...at });
    await Promise.all([
      mouse("mouseMoved", "none"),
      mouse("mousePressed", "left"),
      mouse("mouseReleased", "left"),
      move.loads && loaded,
    ]);
  } else if ("type" in move) {
    await cdp.evaluate(`${element(move.type)}.focus()`);
    await cdp.send("Input.insertText", { text: move.text });
    const key = (type: string) =>
      cdp.send("Input.dispatchKeyEvent", { type, key: "Enter", text: "\r", windowsVirtualKeyCode: 13 });
    if (move.submits) await Promise.all([key("keyDown"), key("keyUp"), loaded]);
  } else if ("choose" in move) {
    await cdp.evaluate(`${element(move.choose)}.value = ${JSON.stringify(move.value)}`);
  } else {
    await cdp.evaluate(
      `new Promise((seen) => { const look = () => ${element(move.sees)} && seen(); look(); new MutationObserver(look).observe(document, { subtree: true, childList: true }) })`,
    );
  }
}

/** Gives the milliseconds that the moves took. */
export async function floor(debugUrl: string, moves: Move[]): Promise<number> {
  const cdp = await Cdp.connect(debugUrl);
  await cdp.send("Page.enable");
  await cdp.send("Emulation.setFocusEmulationEnabled", { enabled: true });
  return timed(async () => {
    for (const move of moves) await bare(cdp, move);
  }).finally(() => cdp.socket.close());
}

/** As Chrome's Recorder writes them, less its clicks on the fields that are typed in. */
function recorded(move: Move): object[] {
  const loads = { assertedEvents: [{ type: "navigation" }] };
  if ("open" in move) return [{ type: "navigate", url: move.open, ...loads }];
  if ("click" in move)
    return [{ type: "click", selectors: [move.click], offsetX: 8, offsetY: 8, ...(move.loads && loads) }];
  if ("choose" in move) return [{ type: "change", selectors: [move.choose], value: move.value }];
  if ("sees" in move) return [{ type: "waitForElement", selectors: [move.sees] }];
  const enter = [
    { type: "keyDown", key: "Enter", ...loads },
    { type: "keyUp", key: "Enter" },
  ];
  return [{ type: "change", selectors: [move.type], value: move.text }, ...(move.submits ? enter : [])];
}

export async function replay(debugUrl: string, moves: Move[]): Promise<number> {
  const browser = await puppeteer.connect({ browserURL: debugUrl, defaultViewport: null });
  const [page] = await browser.pages();
  const runner = await createRunner(
    parse({ title: "Job", steps: moves.flatMap(recorded) }),
    new PuppeteerRunnerExtension(browser, page, { timeout: 20_000 }),
  );
  return timed(() => runner.run()).finally(() => browser.disconnect());
}
