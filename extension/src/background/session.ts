// Starting and ending Mimic's work in a tab. An idle Mimic has nothing in any page.

import type { Mode } from "../protocol";
import { detach } from "./debugger";
import { closePopups, disown, popupsOf } from "./family";
import { dropPages, inject } from "./pages";
import { ignoreRequests, watchRequests } from "./requests";
import { core, watched } from "./tabs";

/** The end of clearing up after a host that went away. The next host's work must not be swept up in it. */
let cleared: Promise<void> = Promise.resolve();

export async function watch(tab: number, mode: Mode): Promise<void> {
  await cleared;
  const { url = "" } = await chrome.tabs.get(tab);
  watched.set(tab, { mode, filter: new (core().Filter)() });
  watchRequests(tab, url);
  if (mode === "record") {
    // A person can act on a new page before the content script has been sent to it.
    await chrome.scripting.registerContentScripts([
      {
        id: "stub",
        js: ["stub.js"],
        matches: ["http://*/*", "https://*/*"],
        runAt: "document_start",
        allFrames: true,
        matchOriginAsFallback: true,
        persistAcrossSessions: false,
      },
    ]);
  }
  if (!url.startsWith("http")) return;
  const frames = mode === "record" ? ((await chrome.webNavigation.getAllFrames({ tabId: tab })) ?? []) : [];
  const inner = frames.filter(({ frameId }): boolean => frameId !== 0);
  await Promise.allSettled(
    inner.map(({ frameId, url }): Promise<void> => inject({ tabId: tab, frameId }, url)),
  );
  await new Promise<void>((started, failed): void => {
    // A run begins by loading a page, so it doesn't mind what the tab shows now.
    inject({ tabId: tab, frameId: 0 }, url, started).catch(
      mode === "record" ? failed : (): void => started(),
    );
  });
}

/** Blocks requests that could write, whether or not the debugger is there to hold them. */
export async function block(tab: number, filters: string[]): Promise<void> {
  await chrome.declarativeNetRequest.updateSessionRules({
    addRules: filters.map(
      (urlFilter, index): chrome.declarativeNetRequest.Rule => ({
        id: index + 1,
        action: { type: "block" },
        condition: {
          urlFilter,
          tabIds: [tab],
          excludedRequestMethods: ["get", "head", "options"],
          resourceTypes: ["main_frame", "sub_frame", "xmlhttprequest", "ping", "other"],
        },
      }),
    ),
  });
}

export async function release(tab: number): Promise<void> {
  dropPages(tab);
  if (watched.get(tab)?.mode === "run") await closePopups(tab);
  popupsOf(tab).forEach(disown);
  watched.get(tab)?.filter.free();
  watched.delete(tab);
  await detach(tab);
  if (watched.size === 0) await clearUp();
}

async function clearUp(): Promise<void> {
  ignoreRequests();
  const rules = await chrome.declarativeNetRequest.getSessionRules();
  await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: rules.map(({ id }): number => id) });
  await chrome.scripting.unregisterContentScripts();
}

export function releaseAll(): Promise<void> {
  cleared = releaseLeftovers().catch((): void => {});
  return cleared;
}

async function releaseLeftovers(): Promise<void> {
  const attached = (await chrome.debugger.getTargets()).flatMap(({ attached, tabId }) =>
    attached && tabId ? [tabId] : [],
  );
  await Promise.all([...new Set([...watched.keys(), ...attached])].map(release));
  await clearUp();
}
