// What the panel and the service worker say to each other on the port named "panel".

import type { Call, FromHost } from "../protocol.ts";

export type FromPanel = { type: "call"; id: number; call: Call } | { type: "reconnect" };

export type ToPanel =
  | Extract<FromHost, { type: "answer" | "refused" | "activity" | "run" }>
  /** Sent when the panel connects, and whenever the host connects or drops. */
  | { type: "link"; connected: boolean; problem: string };
