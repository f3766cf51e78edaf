// The native port. The browser starts one host process for it, and the open port keeps this worker alive.

import type { FromHost, ToHost } from "../protocol";

const HOST_NAME = "dev.mimic.host";

type Message = Exclude<FromHost, { type: "chunk" }>;

let port: chrome.runtime.Port | undefined;
let receive: (message: Message) => void = (): void => {};
let link: (connected: boolean, problem: string) => void = (): void => {};

export function onHostMessage(listener: typeof receive): void {
  receive = listener;
}

export function onHostLink(listener: typeof link): void {
  link = listener;
}

export function sendToHost(message: ToHost): boolean {
  try {
    port?.postMessage(message);
    return port !== undefined;
  } catch {
    return false;
  }
}

export function connectHost(): void {
  if (port) return;
  let answered = false;
  let chunks = "";
  port = chrome.runtime.connectNative(HOST_NAME);
  port.onMessage.addListener((message: FromHost): void => {
    if (!answered) link(true, "");
    answered = true;
    if (message.type !== "chunk") {
      receive(message);
      return;
    }
    chunks += message.text;
    if (!message.last) return;
    const whole: Message = JSON.parse(chunks);
    chunks = "";
    receive(whole);
  });
  port.onDisconnect.addListener((): void => {
    port = undefined;
    link(false, chrome.runtime.lastError?.message ?? "The host stopped.");
    // A host that never answered would fail again; the alarm and the panel retry that one.
    if (answered) connectHost();
  });
  sendToHost({ type: "hello", version: chrome.runtime.getManifest().version });
}
