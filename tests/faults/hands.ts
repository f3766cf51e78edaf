// The person who demonstrates. They wait for the page, and never for a fixed time that a slow machine could outlast.

import type { Locator, Page, Request } from "@playwright/test";
import { type } from "../rig/person.ts";
import type { Row } from "../rig/rows.ts";
import { until } from "../rig/until.ts";

/** Long enough for a page to draw an answer, or to follow it with another request. */
const QUIET_MS = 300;

export class Hands {
  readonly #unanswered = new Set<Request>();
  #answers = 0;
  #lastAnswer = 0;

  constructor(readonly page: Page) {
    const answered = (request: Request) => {
      this.#unanswered.delete(request);
      this.#answers++;
      this.#lastAnswer = Date.now();
    };
    page.on("request", (request) => this.#unanswered.add(request));
    page.on("response", (response) => answered(response.request()));
    page.on("requestfailed", answered);
  }

  field(label: string): Locator {
    return this.page.getByLabel(label, { exact: true });
  }

  control(name: string, role: "button" | "link" = "button"): Locator {
    return this.page.getByRole(role, { name, exact: true });
  }

  /** Types each value over what its field holds. */
  async fill(values: Row): Promise<void> {
    for (const [label, text] of Object.entries(values)) await type(this.field(label), text);
  }

  press(name: string, role: "button" | "link" = "button"): Promise<void> {
    return this.exchange(() => this.control(name, role).click());
  }

  async submit(values: Row, button: string): Promise<void> {
    await this.fill(values);
    await this.press(button);
  }

  /** Presses the only link or button of the table's row that has this text. */
  pick(key: string, role: "button" | "link" = "link"): Promise<void> {
    return this.exchange(() => this.page.getByRole("row").filter({ hasText: key }).getByRole(role).click());
  }

  /** Does something that sends a request, and waits until the page is at rest again. */
  async exchange(act: () => Promise<unknown>): Promise<void> {
    const before = this.#answers;
    await act();
    const atRest = async () =>
      this.#answers > before && this.#unanswered.size === 0 && Date.now() - this.#lastAnswer > QUIET_MS;
    await until("the site's answer", atRest);
    await this.page.waitForLoadState();
  }

  /** Takes in what the page shows, where no request tells that it has changed. */
  async see(shown: Locator): Promise<void> {
    await shown.waitFor();
    await this.page.waitForTimeout(QUIET_MS);
  }
}
