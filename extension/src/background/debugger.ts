// The debugger: trusted input, dialogs, and holding requests for the host's guard.

import type { Channel, DebugCall } from "../protocol";
import { popupsOf, rootOf } from "./family";
import { core, report } from "./tabs";

interface Paused {
  requestId: string;
  resourceType: string;
  request: { method: string; url: string; hasPostData?: boolean; postDataEntries?: { bytes?: string }[] };
  responseStatusCode?: number;
  responseErrorReason?: string;
  responseHeaders?: { name: string; value: string }[];
}

const CHANNELS: Record<string, Channel> = { Document: "document", Ping: "beacon" };

const DIALOG = Symbol("dialog");
/** The tab of each held request, and of the open dialog. */
const holders = new Map<unknown, number>();

function call(tab: number, method: string, params: Record<string, unknown> = {}): Promise<unknown> {
  return chrome.debugger.sendCommand({ tabId: tab }, method, params);
}

function decode(base64: string): string {
  return new TextDecoder().decode(
    Uint8Array.from(atob(base64), (byte: string): number => byte.charCodeAt(0)),
  );
}

export async function attach(tab: number): Promise<void> {
  await chrome.debugger.attach({ tabId: tab }, "1.3");
}

export async function detach(tab: number): Promise<void> {
  await chrome.debugger.detach({ tabId: tab }).catch((): void => {});
}

export async function attachPopups(tab: number, calls: DebugCall[]): Promise<void> {
  await Promise.allSettled(
    popupsOf(tab).map((popup): Promise<void> => attach(popup).then(() => debug(popup, calls))),
  );
}

/** An answer goes to the pop-up that holds the request or shows the dialog. */
function addressee(tab: number, method: string, params: Record<string, unknown>): number {
  const subject = method === "Page.handleJavaScriptDialog" ? DIALOG : params.requestId;
  const holder = holders.get(subject);
  holders.delete(subject);
  return holder ?? tab;
}

export async function debug(tab: number, calls: DebugCall[]): Promise<void> {
  await Promise.all(
    calls.map(({ method, params }): Promise<unknown> => call(addressee(tab, method, params), method, params)),
  );
}

/** Reads the answer to a write, which can report failure under a successful status. */
async function readAnswer(
  tab: number,
  { requestId, responseHeaders = [], responseStatusCode = 0 }: Paused,
): Promise<void> {
  const type =
    responseHeaders.find(({ name }): boolean => name.toLowerCase() === "content-type")?.value ?? "";
  const redirects = responseStatusCode >= 300 && responseStatusCode < 400;
  if (/[/+]json\b/.test(type) && !redirects) {
    const read = call(tab, "Fetch.getResponseBody", { requestId }).catch((): undefined => undefined);
    const answer = (await read) as { body: string; base64Encoded: boolean } | undefined;
    const body = answer?.base64Encoded ? decode(answer.body) : (answer?.body ?? "");
    const message = core().complaint(body);
    if (message) report(tab, { event: "declined", message, partly: core().showsResult(body) });
  }
  await call(tab, "Fetch.continueRequest", { requestId });
}

async function paused(tab: number, event: Paused): Promise<void> {
  const { requestId, request } = event;
  if (event.responseStatusCode !== undefined || event.responseErrorReason !== undefined) {
    await readAnswer(tab, event);
  } else if (["GET", "HEAD", "OPTIONS"].includes(request.method)) {
    await call(tab, "Fetch.continueRequest", { requestId });
  } else {
    const entries = request.postDataEntries ?? [];
    const parsed = core().parseRequest({
      method: request.method,
      url: request.url,
      channel: CHANNELS[event.resourceType] ?? "script",
      form: [],
      body: entries.map(({ bytes }): string => decode(bytes ?? "")).join(""),
      unreadable: request.hasPostData === true && !entries.some(({ bytes }): boolean => bytes !== undefined),
    });
    holders.set(requestId, tab);
    report(tab, { event: "held", hold: requestId, request: parsed });
  }
}

export function listenToDebugger(): void {
  chrome.debugger.onEvent.addListener(({ tabId }, method: string, params?: object): void => {
    if (tabId === undefined) return;
    // A request that the page has given up on can't be continued, and needn't be.
    if (method === "Fetch.requestPaused") paused(tabId, params as Paused).catch((): void => {});
    if (method === "Network.webSocketFrameSent") report(tabId, { event: "framed" });
    if (method === "Page.javascriptDialogClosed") {
      const { result, userInput } = params as { result: boolean; userInput: string };
      report(tabId, { event: "answer", accepted: result, text: userInput, at: Date.now() });
    }
    if (method === "Page.javascriptDialogOpening") {
      const { type, message } = params as { type: string; message: string };
      holders.set(DIALOG, tabId);
      report(tabId, { event: "dialog", kind: type, message });
    }
  });
  chrome.debugger.onDetach.addListener(({ tabId }, reason): void => {
    if (tabId !== undefined && rootOf(tabId) === tabId)
      report(tabId, { event: "detached", by_user: reason === "canceled_by_user" });
  });
}
