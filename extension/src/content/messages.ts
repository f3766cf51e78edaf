// The port between a page and the service worker.

import type { Mode, PageEvent, PageReply, PageRequest } from "../protocol";

export type ToPage =
  { type: "start"; mode: Mode; popup: boolean } | { type: "ask"; id: number; requests: PageRequest[] };

export type FromPage =
  | { type: "started"; name: string }
  | { type: "wasm_refused"; hasFallback: boolean }
  | { type: "event"; event: PageEvent }
  /** JSON from the page's own world, which the page could make up. */
  | { type: "dialog"; detail: string; at: number }
  | { type: "reply"; id: number; replies: PageReply[] }
  | { type: "failed"; id: number; message: string };

/** What the stub and the content script share in a page's isolated world. */
export interface Relay {
  /** Events that came before the core had started. */
  queue: Event[];
  deliver?: (event: Event) => void;
  /** Set as soon as the content script is there, so that the stub stays. */
  claimed: boolean;
  remove(): void;
}

declare global {
  var mimicRelay: Relay | undefined;
}
