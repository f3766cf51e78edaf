// A browser whose parts can be killed, and that is then put right as its user would.

import type { Browser } from "../../rig/browser.ts";
import { control } from "../../rig/control-api.ts";
import type { Home } from "../../rig/home.ts";
import { PasswordManager } from "../../rig/password-manager.ts";
import type { Sandbox } from "../../rig/sandbox.ts";
import { until } from "../../rig/until.ts";
import type { Plan } from "./kill-plan.ts";
import { descendants, kill, type Process } from "./process-tree.ts";

type Target = { id: string; type: string; url: string };

/** Mimic's alarm starts a stopped worker within 30 seconds, if no event does so sooner. */
const RECONNECT_MS = 45_000;

export class Victims {
  private constructor(
    readonly sandbox: Sandbox,
    readonly manager: PasswordManager,
    public browser: Browser,
  ) {}

  static async start(home: Home, sandbox: Sandbox): Promise<Victims> {
    const manager = await PasswordManager.start(home.rig);
    return new Victims(sandbox, manager, await signedIn(home, sandbox, manager));
  }

  /** Looks the victim up beforehand, so that the blow is quick. The blow says whether it hit. */
  async aim({ victim, crash }: Plan): Promise<() => Promise<boolean>> {
    switch (victim) {
      case "debugger":
        return () => this.manager.endDebuggerSession();
      case "service worker": {
        const workers = await this.#targets("service_worker");
        const worker = workers.find(({ url }) => !url.endsWith("/worker.js"));
        if (!worker) throw new Error("Mimic's service worker isn't running.");
        return () => this.#order("close", worker);
      }
      case "tab": {
        const [tab] = await this.#targets("page");
        // Closing the only tab would close the browser.
        await this.#newTab();
        await this.#order("activate", tab);
        if (!crash) return () => this.#order("close", tab);
        // Looked up late, since loading a page can move the tab to a new process.
        return async () => kill(this.#processes().filter(rendersPages));
      }
      default: {
        const [{ id }] = await this.#hosts();
        const processes = this.#processes();
        const host = processes.find((process) => process.id === id);
        if (!host) throw new Error(`The host ${id} is not a process of this browser.`);
        const target = victim === "host" ? [host] : processes.filter(({ id }) => id === host.parent);
        return async () => kill(target);
      }
    }
  }

  /** Leaves one live tab, signed in, and an idle host. */
  async recover({ victim }: Plan): Promise<void> {
    if (victim === "browser") return this.restart();
    if (victim === "tab" || victim === "service worker") {
      // Loading a page also wakes the worker.
      const old = await this.#targets("page");
      await this.#newTab(`${this.sandbox.url}/network/search`);
      for (const tab of old) await this.#order("close", tab);
      await until("the old tabs to close", async () => (await this.#targets("page")).length === 1);
    }
    await until("a host", async () => (await this.#hosts()).length === 1, RECONNECT_MS);
  }

  async restart(): Promise<void> {
    await this.browser.stop();
    this.browser = await signedIn(this.browser.home, this.sandbox, this.manager);
  }

  #hosts(): Promise<{ id: number }[]> {
    return this.browser.home.json("browsers");
  }

  #processes(): Process[] {
    const { pid, running } = this.browser.program;
    if (!pid || !running) throw new Error("The browser has gone.");
    return descendants(pid);
  }

  // The browser's HTTP endpoints attach to nothing, unlike a driver.
  async #targets(type: string): Promise<Target[]> {
    const all = await control<Target[]>("GET", `${this.browser.debugUrl}/json/list`);
    return all.filter((target) => target.type === type);
  }

  async #newTab(url = "about:blank"): Promise<void> {
    await control("PUT", `${this.browser.debugUrl}/json/new?${url}`);
  }

  async #order(verb: "close" | "activate", { id }: Target): Promise<boolean> {
    return (await fetch(`${this.browser.debugUrl}/json/${verb}/${id}`)).ok;
  }
}

function rendersPages({ command }: Process): boolean {
  return command.includes("--type=renderer") && !/--extension-process|--top-chrome-webui/.test(command);
}

async function signedIn(home: Home, sandbox: Sandbox, manager: PasswordManager): Promise<Browser> {
  const browser = await home.startBrowser({ args: [`--load-extension=${manager.folder}`] });
  await browser.visit(({ page }) => sandbox.signIn(page));
  return browser;
}
