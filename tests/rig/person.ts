// Plays the user, with trusted input. While connected, Playwright dismisses dialogs, emulates focus and
// turns throttling off, which would flatter a replay.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Browser, chromium, type Locator, type Page } from "@playwright/test";
import { Panel } from "./panel.ts";
import { ROOT } from "./program.ts";
import { until } from "./until.ts";

const ACTION_MS = 20_000;
const PANEL_URL = `chrome-extension://${extensionId()}/panel.html`;

export class Person {
  /** The browser's first ordinary tab. */
  readonly page: Page;
  readonly #driver: Browser;

  private constructor(driver: Browser) {
    const [context] = driver.contexts();
    context.setDefaultTimeout(ACTION_MS);
    const page = context.pages().find((open) => !open.url().startsWith("chrome-extension:"));
    if (!page) throw new Error("The browser has no ordinary tab.");
    this.page = page;
    this.#driver = driver;
  }

  static async arrive(debugUrl: string, withPanel: boolean): Promise<Person> {
    const person = new Person(await chromium.connectOverCDP(debugUrl));
    if (!withPanel || person.#panelPage()) return person;
    // Playwright sees a side panel only if it was there before Playwright connected.
    await person.#openPanel().finally(() => person.leave());
    return new Person(await chromium.connectOverCDP(debugUrl));
  }

  get panel(): Panel {
    const page = this.#panelPage();
    if (!page) throw new Error("The side panel isn't open. Ask for a person with { panel: true }.");
    return new Panel(page);
  }

  /** Disconnects, and leaves the browser as it is. */
  leave(): Promise<void> {
    return this.#driver.close();
  }

  #panelPage(): Page | undefined {
    return this.page
      .context()
      .pages()
      .find((page) => page.url() === PANEL_URL);
  }

  /** The toolbar is out of a driver's reach, but an extension page may open the panel on a gesture. */
  async #openPanel(): Promise<void> {
    const opener = await this.page.context().newPage();
    await opener.goto(`${PANEL_URL}#opener`);
    const windowId = await opener.evaluate(async () => (await chrome.windows.getCurrent()).id ?? 0);
    await opener.evaluate((windowId) => chrome.sidePanel.open({ windowId }), windowId);
    await opener.close();
    await this.page.bringToFront();
    const session = await this.#driver.newBrowserCDPSession();
    await until("the side panel", async () => {
      const { targetInfos } = await session.send("Target.getTargets");
      return targetInfos.some((target) => target.url === PANEL_URL && target.title === "Mimic");
    });
  }
}

/** Clicks a field and types, key by key. */
export async function type(field: Locator, text: string): Promise<void> {
  await field.click();
  if (await field.inputValue()) await field.selectText();
  await field.pressSequentially(text);
}

/** Chooses with the keyboard, because `selectOption` fires untrusted events. */
export async function choose(select: Locator, label: string): Promise<void> {
  await select.pressSequentially(label);
  const chosen = await select.evaluate((element: HTMLSelectElement) => element.selectedOptions[0]?.label);
  if (chosen !== label) throw new Error(`Typing "${label}" chose "${chosen}".`);
}

/** Chrome derives it from the manifest's key. */
function extensionId(): string {
  const { key } = JSON.parse(readFileSync(join(ROOT, "manifest.json"), "utf8"));
  const digest = createHash("sha256").update(key, "base64").digest("hex");
  return digest.slice(0, 32).replace(/./g, (digit) => "abcdefghijklmnop"[Number.parseInt(digit, 16)]);
}
