// Serves admin.js, and live.json in the dialect of json-server. Both are in the working folder.

import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";

type Item = { id: number } & Record<string, unknown>;
type Answer = { status: number; body: unknown; total?: number };

const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Sales admin</title>
<body style="margin: 0"><div id="root"></div><script src="/admin.js"></script>`;
const NOT_FOUND: Answer = { status: 404, body: { message: "Not found" } };

const tables = new Map<string, Item[]>(Object.entries(JSON.parse(readFileSync("live.json", "utf8"))));

/** By renaming, so that a judge never reads half a file. */
function store(name: string, items: Item[]): void {
  tables.set(name, items);
  writeFileSync("next.json", JSON.stringify(Object.fromEntries(tables)));
  renameSync("next.json", "live.json");
}

function list(items: Item[], query: URLSearchParams): Answer {
  const [ids, sought, sort] = [query.getAll("id"), query.get("q") ?? "", query.get("_sort") ?? "id"];
  const matches = (value: unknown) =>
    typeof value === "string" && value.toLowerCase().includes(sought.toLowerCase());
  const found = items
    .filter(
      (item) => (ids.length === 0 || ids.includes(String(item.id))) && Object.values(item).some(matches),
    )
    .sort((one, other) => String(one[sort]).localeCompare(String(other[sort]), "en", { numeric: true }));
  if (query.get("_order") === "DESC") found.reverse();
  const body = found.slice(Number(query.get("_start")), Number(query.get("_end") ?? found.length));
  return { status: 200, body, total: found.length };
}

async function answer(request: IncomingMessage, { pathname, searchParams }: URL): Promise<Answer> {
  const { method } = request;
  const sent = method === "POST" || method === "PUT" ? ((await json(request)) as object) : undefined;
  const [, , name, id] = pathname.split("/");
  const items = tables.get(name);
  const old = items?.find((item) => String(item.id) === id);
  if (!items || (id && !old)) return NOT_FOUND;
  if (method === "GET") return old ? { status: 200, body: old } : list(items, searchParams);

  const others = items.filter((item) => item !== old);
  if (method === "DELETE" && old) {
    store(name, others);
    return { status: 200, body: old };
  }
  if (!sent) return NOT_FOUND;
  const item: Item = { ...sent, id: old?.id ?? Math.max(0, ...items.map((other) => other.id)) + 1 };
  if (item.email && others.some((other) => other.email === item.email)) {
    return { status: 409, body: { message: "This email address is already in use" } };
  }
  store(name, [...others, item]);
  return { status: old ? 200 : 201, body: item };
}

createServer(async (request, response) => {
  const url = new URL(request.url ?? "/", "http://127.0.0.1");
  if (url.pathname === "/") return response.setHeader("content-type", "text/html").end(PAGE);
  if (url.pathname === "/admin.js") {
    return response.setHeader("content-type", "text/javascript").end(readFileSync("admin.js"));
  }
  const { status, body, total } = await answer(request, url).catch(
    (error): Answer => ({ status: 400, body: { message: String(error) } }),
  );
  if (total !== undefined) response.setHeader("x-total-count", total);
  return response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}).listen(Number(process.argv[2]), "127.0.0.1");
