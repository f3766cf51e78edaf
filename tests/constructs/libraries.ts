// The real widget libraries, as their packages ship them for a script tag.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ROOT } from "../rig/program.ts";
import type { Handler } from "../rig/rig.ts";

const REACT = ["react/umd/react.production.min.js", "react-dom/umd/react-dom.production.min.js"];

const FILES = {
  react: REACT,
  antd: [...REACT, "dayjs/dayjs.min.js", "antd/dist/antd.min.js"],
  mui: [...REACT, "@mui/material/umd/material-ui.production.min.js"],
  select2: [
    "jquery/dist/jquery.min.js",
    "select2/dist/js/select2.min.js",
    "select2/dist/css/select2.min.css",
  ],
  flatpickr: ["flatpickr/dist/flatpickr.min.js", "flatpickr/dist/flatpickr.min.css"],
  quill: ["quill/dist/quill.js", "quill/dist/quill.snow.css"],
  codemirror: ["codemirror/lib/codemirror.js", "codemirror/lib/codemirror.css"],
  agGrid: ["ag-grid-community/dist/ag-grid-community.min.js"],
  sortable: ["sortablejs/Sortable.min.js"],
  shoelace: [
    "@shoelace-style/shoelace/cdn/themes/light.css",
    ...["input", "select", "option", "checkbox", "button"].map(
      (name) => `@shoelace-style/shoelace/cdn/components/${name}/${name}.js`,
    ),
  ],
};

export type Library = keyof typeof FILES;

export function tagsOf(library: Library): string {
  const type = library === "shoelace" ? "module" : "text/javascript";
  const tag = (file: string) =>
    file.endsWith(".css")
      ? `<link rel="stylesheet" href="/lib/${file}">`
      : `<script type="${type}" src="/lib/${file}"></script>`;
  return FILES[library].map(tag).join("");
}

export const serveLibrary: Handler = async (request, _, response) => {
  const file = new URL(request.url ?? "", "http://site").pathname.replace("/lib/", "");
  const content = await readFile(join(ROOT, "node_modules", file));
  if (file.endsWith(".css")) response.setHeader("content-type", "text/css");
  response.setHeader("cache-control", "max-age=3600").end(content);
};
