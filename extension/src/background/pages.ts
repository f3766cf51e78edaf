// Puts the content script into a watched tab's pages, and asks it things.

import type { FromPage, ToPage } from "../content/messages";
import type { PageReply, PageRequest } from "../protocol";
import { CommandError, isWatched, report, watched } from "./tabs";

interface Page {
  port: chrome.runtime.Port;
  asked: Map<number, { resolve(reply: PageReply): void; reject(error: Error): void }>;
}

const pages = new Map<number, Page>();
const starting = new Map<number, () => void>();
let lastAsk = 0;

/** Origins whose policy refuses WebAssembly. Each refusal is reported to the site, so it is asked once. */
const refusing: Promise<Set<string>> = chrome.storage.local
  .get<{ refusing?: string[] }>("refusing")
  .then((stored): Set<string> => new Set(stored.refusing));

/** Resolves once the content script has been sent. `started` is called when it is listening. */
export async function inject(tab: number, url: string, started?: () => void): Promise<void> {
  if (started) starting.set(tab, started);
  const core = (await refusing).has(new URL(url).origin) ? "core-js.js" : "core-wasm.js";
  await chrome.scripting.executeScript({
    target: { tabId: tab },
    files: ["stub.js", core, "content.js"],
    injectImmediately: true,
  });
}

async function fallBack(tab: number, url: string): Promise<void> {
  const origins = await refusing;
  const origin = new URL(url).origin;
  const known = origins.has(origin);
  origins.add(origin);
  void chrome.storage.local.set({ refusing: [...origins] });
  if (!known) await inject(tab, url).catch((): void => {});
}

function forget(tab: number, page: Page): void {
  if (pages.get(tab) === page) pages.delete(tab);
  for (const ask of page.asked.values()) ask.reject(new CommandError({ failure: "page_gone" }));
  page.asked.clear();
}

export function dropPage(tab: number): void {
  const page = pages.get(tab);
  page?.port.disconnect();
  if (page) forget(tab, page);
}

/** Gives up on the tab's page unless it is the document that has just been committed. */
export function leavePage(tab: number, documentId: string | undefined): void {
  const page = pages.get(tab);
  if (page && page.port.sender?.documentId !== documentId) forget(tab, page);
}

export function acceptPage(port: chrome.runtime.Port): void {
  const tab = port.sender?.tab?.id;
  const session = isWatched(tab) ? watched.get(tab) : undefined;
  if (tab === undefined || !session || port.sender?.frameId !== 0) {
    port.disconnect();
    return;
  }
  const page: Page = { port, asked: new Map() };
  port.onDisconnect.addListener((): void => {
    void chrome.runtime.lastError;
    forget(tab, page);
  });
  port.onMessage.addListener((message: FromPage): void => {
    if (message.type === "event") {
      report(tab, { event: "page", page: message.event });
    } else if (message.type === "started") {
      pages.set(tab, page);
      starting.get(tab)?.();
      starting.delete(tab);
    } else if (message.type === "wasm_refused") {
      port.disconnect();
      void fallBack(tab, port.sender?.url ?? "");
    } else {
      const ask = page.asked.get(message.id);
      page.asked.delete(message.id);
      if (message.type === "reply") ask?.resolve(session.filter.reply(message.reply));
      else ask?.reject(new Error(message.message));
    }
  });
  port.postMessage({ type: "start", mode: session.mode } satisfies ToPage);
}

export function ask(tab: number, request: PageRequest): Promise<PageReply> {
  const page = pages.get(tab);
  if (!page) throw new CommandError({ failure: "page_gone" });
  return new Promise((resolve, reject): void => {
    const id = ++lastAsk;
    page.asked.set(id, { resolve, reject });
    page.port.postMessage({ type: "ask", id, request } satisfies ToPage);
  });
}
