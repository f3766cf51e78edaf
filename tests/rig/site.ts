// A few pages made for one test, with a log of what they send.

import type { Handler, Rig } from "./rig.ts";

export type SiteWrite = { method: string; path: string; body: string; fields: Record<string, unknown> };

/**
 * By path for a GET, and as "POST /path" otherwise; "/folder/*" takes everything under it. Text is HTML, or a
 * script if the path ends in `.js`.
 */
export type Routes = Record<string, string | Handler>;

/** `routes` may be changed while the site is up. A write with no route of its own is answered with `{"ok":true}`. */
export type Site = { url: string; routes: Routes; writes: SiteWrite[] };

export async function serveSite(
  rig: Rig,
  routes: Routes,
  headers: Record<string, string> = {},
): Promise<Site> {
  const writes: SiteWrite[] = [];
  const url = await rig.serve((request, body, response) => {
    const { method = "GET" } = request;
    const [path] = (request.url ?? "/").split("?");
    const reads = method === "GET" || method === "HEAD";
    if (!reads) writes.push({ method, path, body, fields: fieldsOf(body, request.headers["content-type"]) });

    const type = path.endsWith(".js") ? "text/javascript" : "text/html";
    const all = { "content-type": `${type}; charset=utf-8`, "cache-control": "no-store", ...headers };
    for (const [name, value] of Object.entries(all)) response.setHeader(name, value);
    const key = reads ? path : `${method} ${path}`;
    const route = routes[key] ?? routes[key.replace(/(\/[^/]+\/).*/, "$1*")];
    if (typeof route === "function") return route(request, body, response);
    if (route !== undefined) return response.end(route);
    if (reads) return response.writeHead(404).end();
    return response.setHeader("content-type", "application/json").end('{"ok":true}');
  });
  return { url, routes, writes };
}

function fieldsOf(body: string, type = ""): Record<string, unknown> {
  if (type.includes("json")) return JSON.parse(body);
  return type.includes("urlencoded") ? Object.fromEntries(new URLSearchParams(body)) : {};
}
