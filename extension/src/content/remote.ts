// The content script in a remote browser, which has no extension. The host talks to it through DevTools.

import "./stub";
import type { Port } from "./messages";
import { connect } from "./serve";

declare global {
  /** The host's binding, which exists only in Mimic's isolated world. */
  function mimicSend(json: string): void;
  /** Takes a message's JSON, which comes in pieces if it is long. */
  var mimicReceive: (piece: string, isLast: boolean) => void;
}

const port: Port = {
  postMessage: (message): void => mimicSend(JSON.stringify(message)),
  disconnect(): void {},
  onMessage: {
    addListener(listener): void {
      const pieces: string[] = [];
      globalThis.mimicReceive = (piece, isLast): void => {
        pieces.push(piece);
        if (isLast) listener(JSON.parse(pieces.splice(0).join("")));
      };
    },
  },
  onDisconnect: { addListener(): void {} },
};

if (globalThis.mimicRelay) connect(globalThis.mimicRelay, "early", port);
