// Serves one widget, and keeps what it stores.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { json, type Reply, type Request, serve } from "../../../faults/site.ts";
import { ROOT } from "../../../rig/program.ts";
import type { Rig } from "../../../rig/rig.ts";
import type { Row } from "../../../rig/rows.ts";
import { APPS_HOME } from "../cache.ts";
import type { Widget } from "./widget.ts";

const AUTONUMERIC = "autonumeric@4.10.10";
const POLICY = { "content-security-policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:" };

const LIBRARIES: Record<string, () => string> = {
  "/lib/ag-grid.js": () => join(ROOT, "node_modules/ag-grid-community/dist/ag-grid-community.min.js"),
  "/lib/autonumeric.js"() {
    const folder = join(APPS_HOME, AUTONUMERIC);
    const file = join(folder, "node_modules/autonumeric/dist/autoNumeric.min.js");
    if (!existsSync(file))
      execFileSync("npm", ["install", "--silent", "--ignore-scripts", "--prefix", folder, AUTONUMERIC]);
    return file;
  },
};

function layout(html: string): string {
  return `<!doctype html><title>Office</title>${html}<p id="note" role="status"></p><script>
    const save = (row) =>
      fetch("/save", { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(row) })
        .then(() => (note.textContent = "Stored"));
  </script>`;
}

export async function serveWidget(rig: Rig, widget: Widget): Promise<{ url: string; stored: Row[] }> {
  const stored: Row[] = [];
  const store = (row: Row) => stored.push(row);
  const answer = async ({ path, fields }: Request): Promise<Reply> => {
    const library = LIBRARIES[path];
    if (library) return { headers: { "content-type": "text/javascript" }, body: readFileSync(library()) };
    if (fields && path === "/save") {
      store(fields);
      return json({});
    }
    if (fields) await sleep(200);
    const page = widget.page(fields, store);
    return typeof page === "string" ? { headers: POLICY, html: page } : page;
  };
  const url = await serve(rig, { answer, connect: (socket) => widget.connect?.(socket, store) }, layout);
  return { url, stored };
}
