// Rows that are the lines of one record, in the ways that forms take them.

import type { Page } from "@playwright/test";
import { choose, type } from "../rig/person.ts";
import type { Construct } from "./construct.ts";
import { field, form, press, save, select } from "./pages.ts";

const INVOICES = [
  {
    number: "N-501",
    lines: [
      ["Bolts", "12"],
      ["Rivets", "7"],
    ],
  },
  {
    number: "N-502",
    lines: [
      ["Washers", "30"],
      ["Bolts", "4"],
      ["Hinges", "4"],
    ],
  },
  {
    number: "N-503",
    lines: [
      ["Rivets", "5"],
      ["Unicorns", "6"],
    ],
  },
  { number: "N-504", lines: [["Hinges", "18"]] },
];
const LINE =
  select("Item", "item-#", ["", "Bolts", "Hinges", "Rivets", "Washers"], 'name="line-#-item"') +
  field("Quantity", "quantity-#", 'name="line-#-quantity"');
const ADD_LINE = `const addLine = () => lines.insertAdjacentHTML("beforeend", '<fieldset>${LINE}</fieldset>'.replaceAll("#", lines.children.length));`;
const SENT = `{ number: number.value, lines: [...lines.children].map((line) => [...line.querySelectorAll("select, input")].map(({ value }) => value)).filter(([item]) => item) }`;
const BODY = `${field("Number", "number")}<div id="lines"></div><button id="add">Add line</button>`;

/** The first invoice is demonstrated. The one with unicorns can't be entered. */
function invoicing(
  page: string,
  enter: (page: Page, line: string[], place: number) => Promise<void>,
  { invoices = INVOICES, blankKeys = false } = {},
): Omit<Construct, "name"> {
  const fails = ({ lines }: (typeof INVOICES)[0]) => lines.some(([item]) => item === "Unicorns");
  return {
    routes: { "/": page },
    rows: invoices.flatMap(({ number, lines }) =>
      lines.map(([Item, Quantity], place) => ({
        Number: blankKeys && place > 0 ? "" : number,
        Item,
        Quantity,
      })),
    ),
    async demonstrate(page) {
      await type(page.getByLabel("Number"), invoices[0].number);
      for (const [place, line] of invoices[0].lines.entries()) await enter(page, line, place);
      await save(page);
    },
    outcomes: invoices.flatMap((invoice, place) =>
      invoice.lines.map(() => (place === 0 ? "skipped" : fails(invoice) ? "halted" : "done")),
    ),
    writes: invoices.flatMap((invoice) =>
      invoice.lines.map((_, place) => (place > 0 || fails(invoice) ? null : invoice)),
    ),
  };
}

async function fill(page: Page, [item, quantity]: string[], place: number): Promise<void> {
  await choose(page.getByLabel("Item").nth(place), item);
  await type(page.getByLabel("Quantity").nth(place), quantity);
}

async function addAndFill(page: Page, line: string[], place: number): Promise<void> {
  await press(page, "Add line");
  await fill(page, line, place);
}

const GROWING = form("New invoice", BODY, SENT, `${ADD_LINE} add.onclick = () => setTimeout(addLine, 150);`);

export const LINES: Construct[] = [
  { name: "lines-added-one-by-one", ...invoicing(GROWING, addAndFill) },
  {
    name: "lines-from-a-demonstration-of-one",
    ...invoicing(GROWING, addAndFill, { invoices: INVOICES.toReversed() }),
  },
  {
    name: "lines-after-a-blank-one",
    ...invoicing(
      form("New invoice", BODY, SENT, `${ADD_LINE} addLine(); add.onclick = addLine;`),
      (page, line, place) => (place > 0 ? addAndFill : fill)(page, line, place),
      { blankKeys: true },
    ),
  },
  {
    name: "a-corrected-pick-is-no-line",
    routes: {
      "/": form(
        "New member",
        `${field("Name", "who")}${field("Town", "town")}<ul role="listbox">${["Basic", "Plus"].map((plan) => `<li role="option">${plan}`).join("")}</ul>`,
        "{ name: who.value, plan }",
        `let plan; each("li", "click", (option) => { plan = option.textContent; });`,
      ),
    },
    rows: [
      { Name: "Ann Lee", Town: "Leeds", Plan: "Plus" },
      { Name: "Bob Ray", Town: "Leeds", Plan: "Basic" },
    ],
    async demonstrate(page) {
      await type(page.getByLabel("Name"), "Ann Lee");
      await type(page.getByLabel("Town"), "Leeds");
      await page.getByText("Basic").click();
      await page.getByText("Plus").click();
      await save(page);
    },
    writes: [
      { name: "Ann Lee", plan: "Plus" },
      { name: "Bob Ray", plan: "Basic" },
    ],
  },
  {
    name: "lines-in-a-fixed-grid",
    ...invoicing(
      form(
        "New invoice",
        BODY,
        SENT,
        `${ADD_LINE} addLine(); addLine(); addLine(); addLine(); add.remove();`,
      ),
      fill,
    ),
  },
  {
    name: "lines-through-one-editor",
    ...invoicing(
      form(
        "New invoice",
        `${field("Number", "number")}<div id="editor">${LINE.replaceAll(/-#-?/g, "")}</div><button id="add">Add line</button><ul id="list"></ul>`,
        "{ number: number.value, lines }",
        `const lines = [];
        add.onclick = () => { lines.push([item.value, quantity.value]); list.insertAdjacentHTML("beforeend", "<li>" + item.value); item.value = quantity.value = ""; };`,
      ),
      async (page, line) => {
        await fill(page, line, 0);
        await press(page, "Add line");
      },
    ),
  },
];
