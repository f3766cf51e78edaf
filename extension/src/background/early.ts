// Sending a megabyte of script to each new page holds a run up. So once a run has loaded a page of a site, the
// browser keeps the script ready for that site's pages. It starts only in the run's tab, and elsewhere leaves at once.

import { coreFor } from "./cores";
import { rootOf } from "./family";
import { acceptPage, inject } from "./pages";
import { watched } from "./tabs";

type Committed = chrome.webNavigation.WebNavigationTransitionCallbackDetails;
type Arrival = { documentId: string; wait?: ReturnType<typeof setTimeout> };

/** How long a page may take to report, before it is sent the script after all. */
const PATIENCE_MS = 1000;

/** The build of the core that each origin's pages come with. */
const ready = new Map<string, string>();
/** Changes to what the browser keeps ready, one after another. */
let changes: Promise<void> = Promise.resolve();
/** By document, the pages that have reported before their navigation has. */
const ports = new Map<string, chrome.runtime.Port>();
/** The document that each of a run's tabs last went to, and the wait for it to report. */
const latest = new Map<number, Arrival>();

function change(work: () => Promise<void>): Promise<void> {
  changes = changes.then(work).catch((): void => {});
  return changes;
}

function isRunning(tab: number): boolean {
  return watched.get(rootOf(tab))?.mode === "run";
}

/** Called once the content script that was sent to a page has started, so that it is known which build can. */
export function keepReady(tab: number, { documentId, url = "" }: chrome.runtime.MessageSender): void {
  if (latest.get(tab)?.documentId !== documentId) return;
  void change(async (): Promise<void> => {
    const [{ origin }, core] = [new URL(url), await coreFor(url)];
    if (ready.get(origin) === core || !isRunning(tab)) return;
    if (ready.delete(origin)) await chrome.scripting.unregisterContentScripts({ ids: [origin] });
    await chrome.scripting.registerContentScripts([
      {
        id: origin,
        js: [core, "early.js"],
        matches: [`${origin}/*`],
        runAt: "document_start",
        persistAcrossSessions: false,
      },
    ]);
    ready.set(origin, core);
  });
}

/** Ends all of it, unless another run is going on. */
export function stopKeepingReady(): Promise<void> {
  return change(async (): Promise<void> => {
    if ([...watched.keys()].some(isRunning)) return;
    ready.clear();
    latest.clear();
    for (const port of ports.values()) port.disconnect();
    ports.clear();
    // A service worker that was killed has left its own behind.
    const scripts = await chrome.scripting.getRegisteredContentScripts();
    const ids = scripts.map(({ id }): string => id).filter((id): boolean => id.startsWith("http"));
    if (ids.length > 0) await chrome.scripting.unregisterContentScripts({ ids });
  });
}

/** The page is not listened to before its navigation has been reported, or it would be taken for the one before. */
export function acceptEarly(port: chrome.runtime.Port): void {
  const { tab, documentId = "" } = port.sender ?? {};
  const page = latest.get(tab?.id ?? -1);
  if (!isRunning(tab?.id ?? -1)) {
    port.disconnect();
  } else if (page?.documentId === documentId && page.wait !== undefined) {
    clearTimeout(page.wait);
    page.wait = undefined;
    acceptPage(port);
  } else {
    ports.set(documentId, port);
    port.onDisconnect.addListener((): void => {
      void chrome.runtime.lastError;
      ports.delete(documentId);
    });
  }
}

/** Starts the content script in the page that a watched tab has just gone to. */
export function startIn({ tabId, url, documentId, transitionQualifiers }: Committed): void {
  const page: Arrival = { documentId };
  const session = watched.get(rootOf(tabId));
  const send = (): void => {
    page.wait = undefined;
    // The tab may be at another job by now, whose content script would start over and forget its work.
    if (watched.get(rootOf(tabId)) !== session) return;
    // A page that is left at once, or that no extension may enter, simply never becomes ready.
    inject({ tabId, frameId: 0 }, url).catch((): void => {});
  };
  const port = ports.get(documentId);
  ports.delete(documentId);
  clearTimeout(latest.get(tabId)?.wait);
  if (isRunning(tabId)) latest.set(tabId, page);
  // A page that was loaded ahead of time reported as a frame, and one from the history may not be loaded again.
  const comesWithIt =
    isRunning(tabId) && ready.has(new URL(url).origin) && !transitionQualifiers.includes("forward_back");
  if (port?.sender?.frameId === 0) acceptPage(port);
  else if (comesWithIt && !port) page.wait = setTimeout(send, PATIENCE_MS);
  else send();
}
