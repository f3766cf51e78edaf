// Listens from the first moment of a document, ahead of the page's own listeners, and keeps events until
// the core has started. In a tab that Mimic isn't working in, it removes itself.

import type { Relay } from "./messages";

const EVENTS: string[] = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "pointercancel",
  "click",
  "dblclick",
  "contextmenu",
  "pointerover",
  "drop",
  "keydown",
  "beforeinput",
  "input",
  "invalid",
  "dragstart",
  "dragend",
  "copy",
  "cut",
  "paste",
  "beforeprint",
  "blur",
  "pagehide",
];

async function leaveIfUnwatched(relay: Relay): Promise<void> {
  if (relay.claimed) return;
  const ask = async (): Promise<unknown> => chrome.runtime.sendMessage("watched?");
  const watched: unknown = await ask().catch((): boolean => false);
  if (watched !== true && !relay.claimed) relay.remove();
}

function listen(): Relay {
  const listening = new AbortController();
  const relay: Relay = {
    queue: [],
    claimed: false,
    release(): void {
      relay.claimed = false;
      void leaveIfUnwatched(relay);
    },
    remove(): void {
      listening.abort();
      globalThis.mimicRelay = undefined;
    },
  };
  const pass = (event: Event): void => {
    if (relay.deliver) relay.deliver(event);
    else relay.queue.push(event);
  };
  const attach = (): void => {
    for (const type of EVENTS)
      window.addEventListener(type, pass, { capture: true, signal: listening.signal });
  };
  attach();
  // An editor writes its frame with `document.open()`, which takes every listener away.
  if (window !== window.top) new MutationObserver(attach).observe(document, { childList: true });
  setTimeout((): Promise<void> => leaveIfUnwatched(relay));
  return relay;
}

globalThis.mimicRelay ??= listen();
