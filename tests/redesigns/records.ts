// Changes between a list and a record's form.

import type { Construct } from "../constructs/construct.ts";
import { dynamic, field, form, html, save, table } from "../constructs/pages.ts";
import { type } from "../rig/person.ts";

const SUPPLIERS = { "SUP-41": "Birch Paper", "SUP-42": "Corvid Foods", "SUP-43": "Dunlin Tools" };
const ROWS = Object.keys(SUPPLIERS).map((Code, row) => ({ Code, Phone: `555-701${row}` }));

function list(path: string): string {
  return html(
    "Suppliers",
    table(
      ["Code", "Name", "Action"],
      Object.entries(SUPPLIERS).map(([code, name]) => [
        code,
        name,
        `<a href="${path}?code=${code}">Open</a>`,
      ]),
    ),
  );
}

/** Headings hold the supplier's name, which the sheet doesn't. */
function page(body: (heading: string, code: string) => string) {
  return dynamic((query) => {
    const code = query.get("code") as keyof typeof SUPPLIERS;
    return body(`${code} ${SUPPLIERS[code]}`, code);
  });
}

function suppliers(name: string, change: Construct["change"]): Construct & { quick?: true } {
  return {
    name,
    change,
    quick: true,
    routes: {
      "/": list("/supplier"),
      "/supplier": page((heading, code) => html(heading, `<a id="edit" href="/edit?code=${code}">Edit</a>`)),
      "/edit": page((heading, code) =>
        form(`Edit ${heading}`, field("Phone", "phone"), `{ code: "${code}", phone: phone.value }`),
      ),
    },
    rows: ROWS,
    async demonstrate(page) {
      await page.getByRole("link").first().click();
      await page.getByRole("link", { name: "Edit" }).click();
      await type(page.getByLabel("Phone"), ROWS[0].Phone);
      await save(page);
    },
    writes: ROWS.map(({ Code, Phone }) => ({ code: Code, phone: Phone })),
  };
}

function menuLeadingTo(path: string): Construct["change"] {
  return (site) => {
    site.routes["/supplier"] = page((heading, code) =>
      html(
        heading,
        `<details><summary>Actions</summary><a href="/copy?code=${code}">Duplicate</a> <a href="${path}?code=${code}">Edit supplier</a></details>`,
      ),
    );
    site.routes[path] = site.routes["/edit"];
  };
}

export const RECORDS = [
  suppliers("link-that-skips-a-page", (site) => {
    site.routes["/"] = list("/edit");
  }),
  suppliers("link-renamed-and-moved-into-a-menu", menuLeadingTo("/edit")),
  // Only a person adds a route.
  {
    ...suppliers("link-healed-to-an-unshown-route", menuLeadingTo("/suppliers/7/edit")),
    outcomes: ["skipped", "halted policy", "halted policy"],
    writes: [{ code: ROWS[0].Code, phone: ROWS[0].Phone }, null, null],
  },
];
