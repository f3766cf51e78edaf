// One file that loads nothing. Messages quote the pages under test, so all text is escaped.

import { type Cell, cellOf, type Table } from "./table.ts";

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { max-width: 76rem; margin: 2rem auto; padding: 0 1.5rem; }
h1 { margin-bottom: 0.2rem; }
h2 { margin: 2.2rem 0 0.4rem; font-size: 1.15rem; }
p, small, th { color: light-dark(#57606a, #9ea7b3); }
p { margin: 0 0 0.6rem; }
section { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 0.6rem; text-align: left; border-bottom: 1px solid #8884; }
th { font-size: 0.85rem; vertical-align: bottom; }
td { vertical-align: top; }
small { display: block; max-width: 20rem; white-space: pre-line; overflow-wrap: anywhere; }
span { padding: 0.05rem 0.45rem; border-radius: 0.3rem; font-weight: 600; white-space: nowrap; }
.good { background: #2da44e26; color: light-dark(#116329, #6fdd8b); }
.bad { background: #cf222e26; color: light-dark(#a40e26, #ff938a); }
.middling { background: #d4a72c33; color: light-dark(#7d4e00, #eac54f); }
`;

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function cell({ text, tone, detail }: Cell): string {
  const main = tone ? `<span class="${tone}">${escaped(text)}</span>` : escaped(text);
  return `<td>${main}${detail ? `<small>${escaped(detail)}</small>` : ""}</td>`;
}

function section({ title, note, columns, rows }: Table): string {
  return `<section><h2>${escaped(title)}</h2>${note ? `<p>${escaped(note)}</p>` : ""}
<table><thead><tr>${columns.map((column) => `<th scope="col">${escaped(column)}</th>`).join("")}</tr></thead>
<tbody>${rows.map((row) => `<tr>${row.map(cellOf).map(cell).join("")}</tr>`).join("\n")}</tbody></table></section>`;
}

export function asHtml(title: string, subtitle: string, tables: Table[]): string {
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Mimic: ${escaped(title)}</title><style>${STYLE}</style></head>
<body><h1>${escaped(title)}</h1><p>${escaped(subtitle)}</p>
${tables.map(section).join("\n")}
</body></html>
`;
}
