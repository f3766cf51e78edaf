// What a person does that a driver has no trusted shorthand for.

import type { Locator, Page } from "@playwright/test";

export type Point = { x: number; y: number };

/** A point of the element, as fractions of its size. */
export async function pointOf(element: Locator, across = 0.5, down = 0.5): Promise<Point> {
  await element.waitFor();
  const box = await element.boundingBox();
  if (!box) throw new Error(`${element} isn't on the page.`);
  return { x: box.x + box.width * across, y: box.y + box.height * down };
}

export async function drag({ mouse }: Page, from: Point, to: Point): Promise<void> {
  await mouse.move(from.x, from.y);
  await mouse.down();
  await mouse.move(to.x, to.y, { steps: 12 });
  // Libraries look at where the pointer rests on a timer.
  await new Promise((rested) => setTimeout(rested, 200));
  await mouse.move(to.x, to.y + 1);
  await mouse.up();
}

/** Selects the element's first word by a double click, or its line by a triple one, and copies it. */
export async function copy(element: Locator, what: "word" | "line"): Promise<void> {
  const { x, y } = await element.evaluate((node) => {
    const range = document.createRange();
    range.selectNodeContents(node);
    const [{ left, top, height }] = range.getClientRects();
    return { x: left + 3, y: top + height / 2 };
  });
  await element.page().mouse.click(x, y, { clickCount: what === "word" ? 2 : 3 });
  await element.page().keyboard.press("ControlOrMeta+c");
}

export async function paste(field: Locator): Promise<void> {
  await field.click();
  await field.page().keyboard.press("ControlOrMeta+v");
}

/** Clicks `opener` and picks a file for the page's only file field. Playwright's own way is untrusted. */
export async function chooseFile(opener: Locator, path: string): Promise<void> {
  const page = opener.page();
  await Promise.all([page.waitForEvent("filechooser"), opener.click()]);
  const session = await page.context().newCDPSession(page);
  const expression = "document.querySelector('input[type=file]')";
  const { result } = await session.send("Runtime.evaluate", { expression });
  await session.send("DOM.setFileInputFiles", { objectId: result.objectId, files: [path] });
}

/** Drags a file in from outside the browser. */
export async function dropFile(zone: Locator, path: string): Promise<void> {
  const session = await zone.page().context().newCDPSession(zone.page());
  const drop = { ...(await pointOf(zone)), data: { items: [], files: [path], dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, ...drop });
  }
}

/** Goes somewhere by the address bar. */
export async function typeAddress(page: Page, url: string): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await Promise.all([page.waitForURL(url), session.send("Page.navigate", { url, transitionType: "typed" })]);
}

/** Types into a date or time field, from its first part. */
export async function typeParts(field: Locator, keys: string): Promise<void> {
  await field.click({ position: { x: 8, y: 8 } });
  await field.page().keyboard.type(keys);
}
