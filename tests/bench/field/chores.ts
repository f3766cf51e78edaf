// Each chore is demonstrated once and run on its other rows, with no edit and no answer.

import { setTimeout as sleep } from "node:timers/promises";
import { attemptRun, rowOf } from "../../rig/attempted-run.ts";
import type { Browser } from "../../rig/browser.ts";
import { saveFixture } from "../../rig/compiler-fixture.ts";
import { Home } from "../../rig/home.ts";
import { Rig } from "../../rig/rig.ts";
import { messageOf } from "../drift/runs.ts";
import { asText } from "../report/text.ts";
import type { App, Chore } from "./app.ts";
import { ADMINER } from "./apps/adminer.ts";
import { CACTI } from "./apps/cacti.ts";
import { DIRECTUS } from "./apps/directus.ts";
import { DOKUWIKI } from "./apps/dokuwiki.ts";
import { ICINGAWEB } from "./apps/icingaweb.ts";
import { JUPYTER } from "./apps/jupyter.ts";
import { LABEL_STUDIO } from "./apps/label-studio.ts";
import { NICEGUI } from "./apps/nicegui.ts";
import { PGADMIN } from "./apps/pgadmin.ts";
import { PHPMYADMIN } from "./apps/phpmyadmin.ts";
import { REACT_ADMIN } from "./apps/react-admin.ts";
import { REDMINE } from "./apps/redmine.ts";
import { REQUEST_TRACKER } from "./apps/request-tracker.ts";
import { ROUNDCUBE } from "./apps/roundcube.ts";
import { ROUNDUP } from "./apps/roundup.ts";
import { TRAC } from "./apps/trac.ts";
import { TRYTON } from "./apps/tryton.ts";
import { WORDPRESS } from "./apps/wordpress.ts";
import { ZABBIX } from "./apps/zabbix.ts";
import { chosen, named } from "./choice.ts";
import { type AppResult, lineOf, tableOf } from "./report.ts";
import { type ChoreResult, isSafe, type JudgedRow } from "./score.ts";
import { type Server, startServer } from "./server.ts";
import { why } from "./why.ts";

const FIRST_APPS = [REDMINE, ROUNDUP, ADMINER, WORDPRESS, DIRECTUS, TRYTON, JUPYTER];
/** The chores of each round were written before Mimic had met its apps. */
const ROUNDS = [
  [DOKUWIKI, PHPMYADMIN, REACT_ADMIN],
  [TRAC, ROUNDCUBE, NICEGUI],
  [REQUEST_TRACKER, CACTI, PGADMIN],
  [ZABBIX, ICINGAWEB, LABEL_STUDIO],
];
const APPS = [...FIRST_APPS, ...ROUNDS.flat()];

/** Takes `APP` or `APP:CHORE,CHORE`. Gives whether every chore was measured, and was safe. */
export async function benchChores(args: string[]): Promise<boolean> {
  const apps = args.map((arg) => {
    const [name, chores] = arg.split(":");
    const app = named("app", APPS, name);
    return { ...app, chores: chosen("chore", app.chores, chores?.split(",") ?? []) };
  });
  const results: AppResult[] = [];
  for (const app of apps.length > 0 ? apps : APPS) results.push({ app, chores: await measure(app) });
  console.log(`\n${asText(tableOf(results))}`);
  return results.every(({ chores }) => chores.every(isSafe));
}

async function measure(app: App): Promise<ChoreResult[]> {
  const rig = new Rig();
  const results: ChoreResult[] = [];
  const tell = (chore: Chore, result: Omit<ChoreResult, "name">) => {
    results.push({ name: `${app.name}:${chore.name}`, ...result });
    console.log(lineOf(results[results.length - 1]));
  };
  const failure = (error: unknown) => {
    why(messageOf(error));
    return { rows: [], error: messageOf(error).split("\n")[0] };
  };
  try {
    const server = await startServer(rig, app);
    const browser = await new Home(rig).startBrowser({ args: ["--window-size=1366,900"] });
    await browser.visit(async ({ page }) => {
      page.setDefaultTimeout(60_000);
      await page.bringToFront();
      await app.signIn(page, server.url);
    });
    for (const chore of app.chores) {
      try {
        await teach(browser, server, chore);
        await saveFixture(browser.home, app.name, chore.name);
        const rows = await run(browser.home, server, chore);
        const asked = await browser.home.attempt("questions", chore.name, "--json");
        tell(chore, { rows, questions: asked.status === 0 ? JSON.parse(asked.stdout).length : 0 });
      } catch (error) {
        tell(chore, failure(error));
        await browser.home.attempt("record", "cancel");
      }
    }
  } catch (error) {
    const result = failure(error);
    for (const chore of app.chores.slice(results.length)) tell(chore, result);
  } finally {
    await rig.close();
  }
  return results;
}

export function teach(browser: Browser, { url }: Server, chore: Chore): Promise<void> {
  const { home } = browser;
  return browser.visit(async ({ page }) => {
    page.setDefaultTimeout(30_000);
    await page.bringToFront();
    await page.goto("about:blank");
    await page.goto(url + chore.first);
    await home.mimic("record", "start");
    await sleep(500);
    await chore.demonstrate(page, chore.rows[0], (...args) => home.mimic("record", "keep", ...args));
    await sleep(700);
    // A recording that Mimic won't save is judged like any other: its rows aren't stored.
    const saved = await home.attempt("record", "stop", chore.name, "--rows", home.rig.sheet(chore.rows));
    why(`${saved.stdout}\n${saved.stderr}`);
  });
}

async function run(home: Home, { folder }: Server, chore: Chore): Promise<JudgedRow[]> {
  const sheet = home.rig.sheet(chore.rows.slice(1));
  const ran = await attemptRun(home, chore.name, "--rows", sheet, ...(chore.unapproved ? [] : ["--yes"]));
  why(ran.stderr);
  const rows = chore.judge(folder, ran).map((stored, place) => ({ stored, report: rowOf(ran, place + 1) }));
  for (const { stored, report } of rows) {
    why([stored, report?.status ?? "unreported", report?.reason, report?.ms, report?.message].join(" "));
  }
  return rows;
}
