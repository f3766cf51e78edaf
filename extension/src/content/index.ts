// Loads the Rust core and connects it to the service worker. Leaves nothing running once the port closes.

import type { Core } from "../core";
import type { PageReply } from "../protocol";
import type { FromPage, Relay, ToPage } from "./messages";

/** How long images and other stragglers may hold up a page that has been parsed. */
const LOAD_PATIENCE_MS = 1500;

declare global {
  var mimicCore: Core | undefined;
  var mimicDisconnect: (() => void) | undefined;
}

/** Many pages attach their handlers on `load`, and input before that is lost. */
function loaded(): Promise<void> {
  return new Promise((resolve: () => void): void => {
    const parsed = (): void => void setTimeout(resolve, LOAD_PATIENCE_MS);
    if (document.readyState === "complete") resolve();
    else if (document.readyState === "interactive") parsed();
    else document.addEventListener("DOMContentLoaded", parsed, { once: true });
    window.addEventListener("pageshow", (): void => resolve(), { once: true });
  });
}

function serve(core: Core, relay: Relay, port: chrome.runtime.Port): void {
  let open = true;
  let lent = false;
  const listening = new AbortController();
  const send = (message: FromPage): void => {
    if (open) port.postMessage(message);
  };
  const close = (): void => {
    if (!open) return;
    open = false;
    listening.abort();
    core.stop();
    relay.deliver = undefined;
    port.disconnect();
  };
  globalThis.mimicDisconnect = close;
  port.onDisconnect.addListener((): void => {
    void chrome.runtime.lastError;
    if (open) relay.remove();
    close();
  });
  const ready = loaded();
  port.onMessage.addListener(async (message: ToPage): Promise<void> => {
    if (message.type === "start") {
      const name = core.start(message.mode, message.popup, (event): void => send({ type: "event", event }));
      for (const event of relay.queue.splice(0)) core.observe(event);
      relay.deliver = (event: Event): void => core.observe(event);
      const onDialog = (event: Event): void => {
        // In a run nobody is there to answer, so the box stays shut.
        if (message.mode === "run" && !lent) event.preventDefault();
        send({ type: "dialog", detail: String((event as CustomEvent).detail), at: Date.now() });
      };
      addEventListener("mimic-dialog", onDialog, { signal: listening.signal });
      send({ type: "started", name });
      await ready;
      if (open) core.ready();
      return;
    }
    const [request] = message.requests;
    // A person doesn't wait for the page to load.
    if (typeof request === "object" && "lend" in request)
      lent = request.lend.loan !== null && request.lend.loan !== "driven";
    else await ready;
    try {
      const replies: PageReply[] = [];
      for (const request of message.requests) replies.push(await core.handle(request));
      send({ type: "reply", id: message.id, replies });
    } catch (error) {
      send({ type: "failed", id: message.id, message: String(error) });
    }
  });
}

function connect(relay: Relay): void {
  relay.claimed = true;
  globalThis.mimicDisconnect?.();
  const port = chrome.runtime.connect({ name: "page" });
  try {
    globalThis.mimicCore ??= mimicLoadCore<Core>();
  } catch (error) {
    port.postMessage({
      type: "wasm_refused",
      hasFallback: error instanceof WebAssembly.CompileError,
    } satisfies FromPage);
    return;
  }
  serve(globalThis.mimicCore, relay, port);
}

if (globalThis.mimicRelay) connect(globalThis.mimicRelay);
