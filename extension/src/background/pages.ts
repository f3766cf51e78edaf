// Puts the content script into a watched tab's documents, and asks it things.

import type { FromPage, ToPage } from "../content/messages";
import type { FrameAddress, PageReply, PageRequest } from "../protocol";
import { coreFor, noteRefusal, TRANSLATION } from "./cores";
import { isDebugged } from "./debugger";
import { wrapDialogs } from "./dialogs";
import { keepReady } from "./early";
import { frontOf, popupsOf, rootOf } from "./family";
import { actedIn, CommandError, core, isWatched, report, watched } from "./tabs";

/** A document's place. The page of a tab or pop-up is frame 0. */
export type Place = { tabId: number; frameId: number };

interface Page extends Place {
  port: chrome.runtime.Port;
  name: string;
  asked: Map<number, { resolve(replies: PageReply[]): void; reject(error: Error): void }>;
}

const TELL_TRIES = 60;
const START_MS = 200;

const pages = new Map<string, Page>();
const starting = new Map<string, () => void>();
/** The frame that each tab's questions go to, if not its own page. Null while there is no such frame. */
const entered = new Map<number, Place | null>();
/** The documents that have been sent the content script on demand. */
const supplied = new Set<string>();
let lastAsk = 0;

function keyOf({ tabId, frameId }: Place): string {
  return `${tabId}/${frameId}`;
}

async function send({ tabId, frameId }: Place, core: string): Promise<void> {
  const files = ["stub.js", core, "content.js"];
  await chrome.scripting.executeScript({
    target: { tabId, frameIds: [frameId] },
    files,
    injectImmediately: true,
  });
}

/** Resolves once the content script has been sent. `started` is called when it is listening. */
export async function inject(place: Place, url: string, started?: () => void): Promise<void> {
  if (started) starting.set(keyOf(place), started);
  await send(place, await coreFor(url));
}

/** Sends it to the tab's frames too. */
export async function injectEverywhere(tabId: number, url: string): Promise<void> {
  const inner = ((await chrome.webNavigation.getAllFrames({ tabId })) ?? []).filter(
    ({ frameId }): boolean => frameId !== 0,
  );
  await Promise.allSettled(inner.map(({ frameId, url }): Promise<void> => inject({ tabId, frameId }, url)));
  await injectAndWait(tabId, url);
}

export function injectAndWait(tabId: number, url: string): Promise<void> {
  return new Promise(
    (started, failed): void => void inject({ tabId, frameId: 0 }, url, started).catch(failed),
  );
}

async function fallBack(place: Place, url: string): Promise<void> {
  await noteRefusal(url);
  await send(place, TRANSLATION).catch((): void => {});
}

function forget(page: Page): void {
  if (pages.get(keyOf(page)) === page) pages.delete(keyOf(page));
  for (const ask of page.asked.values()) ask.reject(new CommandError({ failure: "page_gone" }));
  page.asked.clear();
}

export function goOnWithoutDebugger(tab: number): void {
  const session = watched.get(rootOf(tab));
  if (session) session.lacksDebugger = true;
  for (const page of pages.values()) if (page.tabId === tab) wrapDialogs(page);
}

export function dropPages(tab: number): void {
  for (const page of [...pages.values()].filter(({ tabId }): boolean => rootOf(tabId) === tab)) {
    page.port.disconnect();
    forget(page);
  }
  entered.delete(tab);
  supplied.clear();
}

/** Gives up on the frame's page unless it is the document that has just been committed. */
export function leavePage(place: Place, documentId: string | undefined): void {
  const page = pages.get(keyOf(place));
  if (page && page.port.sender?.documentId !== documentId) forget(page);
}

export function acceptPage(port: chrome.runtime.Port): void {
  const { tab: { id: tabId } = {}, frameId = 0, url = "" } = port.sender ?? {};
  const session = isWatched(tabId) ? watched.get(rootOf(tabId)) : undefined;
  if (tabId === undefined || !session) {
    port.disconnect();
    return;
  }
  const page: Page = { tabId, frameId, port, name: "", asked: new Map() };
  port.onDisconnect.addListener((): void => {
    void chrome.runtime.lastError;
    forget(page);
  });
  port.onMessage.addListener((message: FromPage): void => {
    if (message.type === "event") {
      if (typeof message.event === "object" && "acted" in message.event)
        actedIn(tabId, message.event.acted.at);
      if (typeof message.event === "object" && "unrecordable" in message.event)
        actedIn(tabId, message.event.unrecordable.at);
      report(tabId, { event: "page", page: message.event });
    } else if (message.type === "dialog") {
      const { kind, message: asked = "", accepted, text = "" } = JSON.parse(message.detail);
      if (isDebugged(tabId)) return;
      report(
        tabId,
        kind
          ? { event: "dialog", kind: String(kind), message: String(asked) }
          : { event: "answer", accepted: accepted === true, text: String(text), at: message.at },
      );
    } else if (message.type === "started") {
      page.name = message.name;
      pages.set(keyOf(page), page);
      if (!isDebugged(tabId) && session.lacksDebugger) wrapDialogs(page);
      if (session.standing) void askPage(page, [session.standing]).catch((): void => {});
      if (port.name === "sent" && port.sender) keepReady(tabId, port.sender);
      starting.get(keyOf(page))?.();
      starting.delete(keyOf(page));
    } else if (message.type === "wasm_refused") {
      port.disconnect();
      if (message.hasFallback) void fallBack(page, url);
    } else {
      const ask = page.asked.get(message.id);
      page.asked.delete(message.id);
      if (message.type === "reply")
        ask?.resolve(message.replies.map((reply): PageReply => session.filter.reply(reply)));
      else ask?.reject(new Error(message.message));
    }
  });
  port.postMessage({
    type: "start",
    mode: session.mode,
    popup: popupsOf(rootOf(tabId)).includes(tabId),
  } satisfies ToPage);
}

/** Sends the content script to a frame's document, once. */
function supply(place: Place, frame: { url: string; documentId: string }): void {
  if (supplied.has(frame.documentId)) return;
  supplied.add(frame.documentId);
  inject(place, frame.url).catch((): void => {});
}

/** Directs the tab's questions to the one frame at this address, or back to its own page. */
export async function enter(tab: number, address: FrameAddress | null): Promise<void> {
  if (!address) {
    entered.delete(tab);
    return;
  }
  const fitting: Place[] = [];
  for (const tabId of address.popup ? popupsOf(tab) : [frontOf(tab)]) {
    for (const frame of (await chrome.webNavigation.getAllFrames({ tabId }).catch((): null => null)) ?? []) {
      if ((frame.frameId === 0 && !address.popup) || !core().isFrameAt(address, frame.url)) continue;
      fitting.push({ tabId, frameId: frame.frameId });
      supply({ tabId, frameId: frame.frameId }, frame);
    }
  }
  const named =
    fitting.length > 1
      ? fitting.filter((place): boolean => pages.get(keyOf(place))?.name === address.name)
      : fitting;
  entered.set(tab, named.length === 1 ? (named[0] ?? null) : null);
}

function askPage(page: Page, requests: PageRequest[]): Promise<PageReply[]> {
  return new Promise((resolve, reject): void => {
    const id = ++lastAsk;
    page.asked.set(id, { resolve, reject });
    page.port.postMessage({ type: "ask", id, requests } satisfies ToPage);
  });
}

/** Resolves once the page in front has heard, which a page that is just starting does a moment later. */
export async function tell(tab: number, request: PageRequest): Promise<void> {
  const session = watched.get(tab);
  if (session) session.standing = request;
  for (const page of pages.values())
    if (rootOf(page.tabId) === tab) askPage(page, [request]).catch((): void => {});
  for (let tries = 0; tries < TELL_TRIES && session?.standing === request; tries++) {
    const hasHeard = await askTop(session.visible ?? frontOf(tab), request).then(
      (): boolean => true,
      (): boolean => false,
    );
    if (hasHeard) return;
    await new Promise((later): void => void setTimeout(later, 50));
  }
}

function topOf(tabId: number): Page {
  const page = pages.get(keyOf({ tabId, frameId: 0 }));
  if (!page) throw new CommandError({ failure: "page_gone" });
  return page;
}

/** Asks this very tab's own page. */
export async function askTop(tabId: number, request: PageRequest): Promise<PageReply> {
  return (await askPage(topOf(tabId), [request]))[0];
}

/** A search of the page, or its status, is for whichever document comes, so it waits a moment for one that is just starting. */
async function awaitStart(tabId: number): Promise<void> {
  const key = keyOf({ tabId, frameId: 0 });
  if (pages.has(key) || starting.has(key)) return;
  await new Promise<void>((go: () => void): void => {
    starting.set(key, go);
    setTimeout((): void => {
      if (starting.get(key) === go) starting.delete(key);
      go();
    }, START_MS);
  });
}

export async function ask(tab: number, requests: PageRequest[]): Promise<PageReply[]> {
  const place = entered.get(tab);
  const [first] = requests;
  if (place === undefined && (first === "page_status" || (typeof first === "object" && "look" in first)))
    await awaitStart(frontOf(tab));
  const page = place === undefined ? topOf(frontOf(tab)) : place && pages.get(keyOf(place));
  if (page) return askPage(page, requests);
  const frame = place && (await chrome.webNavigation.getFrame(place).catch((): null => null));
  if (place && frame) supply(place, frame);
  throw new CommandError({ failure: frame ? "page_gone" : "frame_gone" });
}
