// The Rust core, as `core-wasm.js` or `core-js.js` defines it.

import type { Mode, PageEvent, PageReply, PageRequest, RawRequest, Request, TabEvent } from "./protocol";

export interface Filter {
  event(event: TabEvent): TabEvent | null;
  reply(reply: PageReply): PageReply;
  url(url: string): string;
  free(): void;
}

export interface Core {
  start(mode: Mode, onEvent: (event: PageEvent) => void): void;
  ready(): void;
  stop(): void;
  observe(event: Event): void;
  handle(request: PageRequest): Promise<PageReply>;
  Filter: new () => Filter;
  parseRequest(raw: RawRequest): Request;
  complaint(body: string): string | undefined;
  showsResult(body: string): boolean;
}

declare global {
  /** Throws where the page's policy refuses WebAssembly. */
  var mimicLoadCore: () => Core;
}
