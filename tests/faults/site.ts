// A site that is one function from request to reply, with a WebSocket on the same origin if it wants one.

import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import type { Rig } from "../rig/rig.ts";
import type { Row } from "../rig/rows.ts";

export type Request = {
  method: string;
  path: string;
  query: URLSearchParams;
  cookies: string;
  body: string;
  /** The fields of a form or a JSON object. A GET has none. */
  fields?: Row;
};

/** `html` is put into the site's layout, and `body` is sent as it is. */
export type Reply = { status?: number; headers?: Record<string, string> } & (
  | { html: string }
  | { body?: string | Buffer }
);

export type Socket = { send(message: string): void; onMessage(hear: (message: string) => void): void };

export type Site = {
  /** Text is short for `{ html }`. */
  answer(request: Request): Reply | string | Promise<Reply | string>;
  connect?(socket: Socket): void;
};

export function json(value: unknown, status = 200): Reply {
  return { status, headers: { "content-type": "application/json" }, body: JSON.stringify(value) };
}

export function redirect(location: string, headers: Record<string, string> = {}): Reply {
  return { status: 303, headers: { location, ...headers } };
}

/** Gives the site's address. */
export async function serve(rig: Rig, site: Site, layout: (html: string) => string): Promise<string> {
  const server = createServer(async (incoming, response) => {
    try {
      const request = await read(incoming);
      const answer = request.path === "/favicon.ico" ? { status: 204 } : await site.answer(request);
      const reply: Reply = typeof answer === "string" ? { html: answer } : answer;
      response.writeHead(reply.status ?? 200, {
        "content-type": "text/html; charset=utf-8",
        ...reply.headers,
      });
      response.end("html" in reply ? layout(reply.html) : reply.body);
    } catch (error) {
      response.writeHead(500).end(String(error));
    }
  });
  const sockets = new WebSocketServer({ server });
  sockets.on("connection", (socket: NodeJS.EventEmitter & Pick<Socket, "send">) => {
    // A tab that closes resets its connection.
    socket.on("error", () => {});
    site.connect?.({
      send: (message) => socket.send(message),
      onMessage: (hear) => socket.on("message", (data) => hear(String(data))),
    });
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  rig.onClose(() => {
    for (const socket of sockets.clients) socket.terminate();
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function read(incoming: IncomingMessage): Promise<Request> {
  const { method = "GET", url = "/", headers } = incoming;
  const { pathname: path, searchParams: query } = new URL(url, "http://site");
  const body = await text(incoming);
  const request = { method, path, query, cookies: headers.cookie ?? "", body };
  if (method === "GET") return request;
  const isJson = headers["content-type"]?.includes("json");
  return { ...request, fields: isJson ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body)) };
}
