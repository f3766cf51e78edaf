// MockMed, behind a proxy that sets its mode. Unproxied, the mode stands in the page's URL and in that of
// the write, where a tool could notice it.

import { join } from "node:path";
import type { Page } from "@playwright/test";
import { control } from "./control-api.ts";
import { type } from "./person.ts";
import { ROOT } from "./program.ts";
import { answerWith, relay } from "./relay.ts";
import type { Rig } from "./rig.ts";

/** With an empty `fault` the page saves in its own memory and sends nothing. */
export type Mode = { drift: string; fault: string };

export type Visit = { patient: string; id: string; note: string };

/** `source` is "other" for the encounter that a colleague saved. */
export type Encounter = { patient_id: string; type: string; note: string; source?: string };

export class MockMed {
  /** The app accepts any. */
  static readonly PASSWORD = "fennel-Compass-2917";

  url = "";
  #mode: Mode = { drift: "", fault: "ok" };
  #loaded = false;

  private constructor(readonly server: string) {}

  /** The first start installs it. */
  static async start(rig: Rig): Promise<MockMed> {
    const app = new MockMed(await rig.start("bash", [join(ROOT, "tests/apps/mockmed.sh")]).url());
    app.url = await rig.serve(async (request, body, response) => {
      const [path] = (request.url ?? "/").split("?");
      const query = path === "/api/encounter" ? `?fault=${app.#mode.fault}` : "";
      const answer = await relay(request, body, `${app.server}${path}${query}`);
      if (path === "/app.js") answer.body = Buffer.from(app.#withMode(answer.body.toString()));
      answer.headers["cache-control"] = "no-store";
      answerWith(response, answer);
    });
    return app;
  }

  /** Applies from the next page load. */
  setMode(mode: Mode): void {
    this.#mode = mode;
    this.#loaded = false;
  }

  /** Whether a page has been loaded in the present mode. Going from one `#` address to another loads none. */
  get loaded(): boolean {
    return this.#loaded;
  }

  /** Clears the encounters. With `colleague`, someone else has just saved one for Jane Sample. */
  async reset({ colleague = false } = {}): Promise<void> {
    await control("POST", `${this.server}/api/reset`, { seed_concurrent: colleague });
  }

  async encounters(): Promise<Encounter[]> {
    return (await control<{ records: Encounter[] }>("GET", `${this.server}/api/db`)).records;
  }

  /** What the page has saved in its memory since it was loaded. */
  async encountersIn(page: Page): Promise<Encounter[]> {
    const saved: Record<string, { type: string; note: string }[]> = await page.evaluate("state.encounters");
    return Object.entries(saved).flatMap(([patient_id, all]) => all.map((one) => ({ patient_id, ...one })));
  }

  /** From the first page: signs in, opens the patient and saves a triage note. */
  async triage(page: Page, visit: Visit): Promise<void> {
    await type(page.getByLabel("Username"), "nurse.demo");
    await type(page.getByLabel("Password"), MockMed.PASSWORD);
    await page.getByRole("button", { name: "Sign In" }).click();
    await page.getByRole("row", { name: visit.patient }).getByRole("button").click();
    await page.getByRole("button", { name: "New Encounter" }).click();
    await page.getByRole("button", { name: "Triage" }).click();
    await type(page.getByLabel("Note", { exact: true }), visit.note);
    await page.getByRole("button", { name: "Save Encounter" }).click();
    await page.getByText("Encounter saved").waitFor();
  }

  /** The charts are rendered from the server's data, and have a sign-in of their own. */
  chartOf({ id }: Visit): string {
    return `${this.url}/chart/patient/${id}`;
  }

  async signInToCharts(page: Page): Promise<void> {
    const form = { username: "chart-reader", password: "synthetic-reader-password" };
    await page.request.post(`${this.url}/chart/signin`, { form });
  }

  #withMode(script: string): string {
    const changes: [RegExp, string][] = [
      [/location\.search/g, JSON.stringify(`?${new URLSearchParams(this.#mode)}`)],
      [/(\/api\/encounter)\?fault=' \+ [^;]+/g, "$1'"],
    ];
    for (const [pattern] of changes) {
      if (!script.match(pattern)) throw new Error(`MockMed's script has no ${pattern}.`);
    }
    this.#loaded = true;
    return changes.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), script);
  }
}
