// Lists that don't show all their records at once, or show them under the same ids.

import type { Page } from "@playwright/test";
import type { Construct } from "./construct.ts";
import { column, dynamic, html, NAMED, NAMES, press, table, untilSaved } from "./pages.ts";

const CODES = Array.from({ length: 1000 }, (_, index) => `C-${String(index + 1).padStart(4, "0")}`);
const APPROVE = `each("td button", "click", (button) => save({ code: button.closest("tr").dataset.key }));`;

const claims = (codes: string[]) =>
  table(
    ["Code", "Action"],
    codes.map((code) => [code, "<button>Approve</button>"]),
  );

/** Approves the third claim, then `later`, and looks for one that isn't there. */
function approving(...later: string[]): Omit<Construct, "name" | "routes"> {
  const codes = ["C-0003", ...later];
  return {
    rows: column("Code", [...codes, "C-2000"]),
    async demonstrate(page: Page) {
      await page.getByRole("button", { name: "Approve" }).nth(2).click();
      await untilSaved(page);
    },
    outcomes: ["skipped", ...later.map(() => "done"), "halted record_missing"],
    writes: [...codes.map((code) => ({ code })), null],
  };
}

export const LISTS: Construct[] = [
  {
    name: "paged-list",
    routes: {
      "/": dynamic((query) => {
        const page = Number(query.get("page") ?? 1);
        const next = page < 4 ? `<a href="/?page=${page + 1}">Next</a>` : "";
        return html("Claims", `${claims(CODES.slice(page * 10 - 10, page * 10))}<nav>${next}</nav>`, APPROVE);
      }),
    },
    ...approving("C-0037", "C-0012"),
  },
  {
    name: "infinite-list",
    routes: {
      "/": html(
        "Claims",
        `<style>td { height: 40px }</style>${claims(CODES.slice(0, 30))}<p id="end">&nbsp;</p>`,
        `${APPROVE}
        const body = document.querySelector("tbody");
        new IntersectionObserver(async ([{ isIntersecting }]) => {
          if (!isIntersecting || body.rows.length >= 120) return;
          const more = document.createElement("div");
          more.innerHTML = await (await fetch("/more?from=" + body.rows.length)).text();
          body.append(...more.querySelectorAll("tbody tr"));
        }).observe(end);`,
      ),
      "/more": dynamic((query) => claims(CODES.slice(Number(query.get("from"))).slice(0, 30)), 150),
    },
    ...approving("C-0111", "C-0045"),
  },
  {
    name: "ag-grid",
    routes: {
      "/": html(
        "Claims",
        `<div id="grid" style="height:400px;width:600px"></div>`,
        `const approve = ({ data }) => Object.assign(document.createElement("button"), { textContent: "Approve", onclick: () => save(data) });
        agGrid.createGrid(grid, {
          rowData: ${JSON.stringify(CODES)}.map((code) => ({ code })),
          columnDefs: [{ field: "code" }, { headerName: "Action", cellRenderer: approve }],
        });`,
        "agGrid",
      ),
    },
    ...approving("C-0870", "C-0412"),
  },
  {
    name: "recycled-ids",
    routes: () => {
      let loads = 0;
      return {
        "/": dynamic(() => {
          const turn = loads++ * 2;
          const rows = NAMES.map((_, place) => [
            NAMES[(place + turn) % 3],
            `<button id="invite-${place}">Invite</button>`,
          ]);
          return html(
            "People",
            table(["Name", "Action"], rows),
            `each("button", "click", (button) => save({ name: button.closest("tr").dataset.key }));`,
          );
        }),
      };
    },
    rows: column("Name", NAMES),
    async demonstrate(page) {
      await press(page, "Invite");
      await untilSaved(page);
    },
    writes: NAMED,
  },
];
