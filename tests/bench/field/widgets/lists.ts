// Lists that are changed in place.

import { rowsOf } from "../../../rig/rows.ts";
import { choose, click, rest } from "../form-gestures.ts";
import { FIRMS, numbers, options, store, type Widget } from "./widget.ts";

/**
 * After handsontable/handsontable#6570, on AG Grid. Rows are drawn only while in view, and typing on a cell opens
 * the one editor that all cells share, outside any row.
 */
export const GRID: Widget = {
  name: "grid-shared-editor",
  rows: rowsOf(["Part", "Count"], ["P-104", "37"], ["P-102", "215"], ["P-109", "48"], ["P-152", "96"]),
  page: () => `<div id="g" style="height: 400px; width: 420px"></div><button onclick="edits.forEach(save)">Store</button>
    <script src="/lib/ag-grid.js"></script><script>
      const edits = [];
      const editor = document.createElement("input");
      class SharedEditor {
        init({ eventKey, value }) { editor.value = eventKey?.length === 1 ? eventKey : value }
        getGui() { return editor }
        afterGuiAttached() { editor.focus() }
        getValue() { return editor.value }
        isPopup() { return true }
      }
      agGrid.createGrid(g, {
        rowData: Array.from({ length: 60 }, (_, i) => ({ Part: "P-" + (101 + i), Bin: "Aisle " + (1 + (i % 7)), Count: "0" })),
        columnDefs: [{ field: "Part" }, { field: "Bin" }, { field: "Count", editable: true, cellEditor: SharedEditor }],
        defaultColDef: { width: 120 },
        rowHeight: 24,
        onCellValueChanged: ({ data: { Part, Count } }) => edits.push({ Part, Count }),
      });
    </script>`,
  async demonstrate(page, row) {
    const part = page.getByRole("row").filter({ hasText: row.Part });
    await page.getByRole("gridcell").first().hover();
    for (let turn = 0; turn < 20 && (await part.count()) === 0; turn++) {
      await page.mouse.wheel(0, 250);
      await rest();
    }
    await click(part.locator('[col-id="Count"]'));
    await page.keyboard.type(row.Count, { delay: 40 });
    await rest();
    await page.keyboard.press("Enter");
    await rest();
    await store(page);
  },
};

/** aisingapore/TagUI#522. Tick the rows that a cell lists, then one action for them all. */
export const BULK_ACTION: Widget = {
  name: "tick-rows-bulk-action",
  rows: rowsOf(
    ["Tickets", "Owner"],
    ["T-302; T-305", "Mei"],
    ["T-301", "Tom"],
    ["T-303; T-309; T-314", "Ines"],
    ["T-307; T-311", "Lars"],
  ),
  page() {
    const ticket = (number: string, place: number) =>
      `<tr><td><input type="checkbox" value="T-${number}" aria-label="Select row"><td>T-${number}<td>${FIRMS[place % 8]}`;
    return `<label>Assign to <select id="w">${options(["Ines", "Lars", "Mei", "Tom"])}</select></label>
      <button onclick="save({ Tickets: ticked().join('; '), Owner: w.value })">Apply</button>
      <table><tr><th><th>Ticket<th>Customer${numbers(301, 14).map(ticket).join("")}</table>
      <script>const ticked = () => [...document.querySelectorAll("td :checked")].map((box) => box.value)</script>`;
  },
  async demonstrate(page, row) {
    for (const ticket of row.Tickets.split("; "))
      await click(page.locator("tr", { hasText: ticket }).getByRole("checkbox"));
    await choose(page.getByLabel("Assign to"), row.Owner);
    await store(page, "Apply");
  },
};
