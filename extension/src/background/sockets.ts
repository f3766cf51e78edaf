// Reports what goes over a page's WebSockets. The debugger sees it, but nothing can hold it.

import type { Request } from "../protocol";
import { addresses, core, report } from "./tabs";

interface Frame {
  response: { opcode: number; payloadData: string };
}

const TEXT = 1;
/** A socket that talks by itself is followed only this far after the page has spoken. */
const REPLIES = 20;

const awaited = new Map<number, number>();
let sent = 0;

function message(tab: number, body: string | null): Request {
  const url = `${URL.parse(addresses.get(tab) ?? "")?.origin}/`;
  return core().parseRequest({ method: "SEND", url, channel: "socket", form: [], body, unreadable: !body });
}

function textOf({ response }: Frame): string | null {
  return response.opcode === TEXT ? response.payloadData : null;
}

export function noteSocket(tab: number, method: string, params?: object): void {
  const at = Date.now();
  if (method === "Network.webSocketHandshakeResponseReceived") {
    awaited.set(tab, REPLIES);
    report(tab, { event: "connected", at });
  } else if (method === "Network.webSocketFrameSent") {
    awaited.set(tab, REPLIES);
    const request = message(tab, textOf(params as Frame));
    report(tab, { event: "requested", id: `socket ${++sent}`, request, at });
  } else if (method === "Network.webSocketFrameReceived" && (awaited.get(tab) ?? REPLIES) > 0) {
    awaited.set(tab, (awaited.get(tab) ?? REPLIES) - 1);
    report(tab, { event: "body", request: message(tab, null), text: textOf(params as Frame) ?? "", at });
  }
}
