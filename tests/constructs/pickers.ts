// Dropdowns, typeaheads and calendars that are made of ordinary elements.

import type { Page } from "@playwright/test";
import { type } from "../rig/person.ts";
import type { Construct } from "./construct.ts";
import { column, dayOf, dynamic, field, form, press, reactForm, save, select, values } from "./pages.ts";

const DEPOTS = Array.from({ length: 202 }, (_, index) => `Depot ${index + 1}`);
const FIRMS = ["Acme Ltd (UK)", "Acme Ltd", "Acme", "Globex East", "Globex", "Initech Labs", "Initech"];
const DATES = [dayOf(1, 17), dayOf(26, 3), dayOf(-14, 28)];

const CHOSEN_FIRMS = {
  rows: column("Customer", ["Globex", "Acme", "Acme Ltd", "Initech"]),
  writes: values("Globex", "Acme", "Acme Ltd", "Initech"),
};

const findFirms = (query: URLSearchParams) => FIRMS.filter((firm) => firm.includes(query.get("q") ?? ""));

function antdSelect(label: string, options: string[], props: string, initial: unknown = null): string {
  const list = JSON.stringify(options.map((value) => ({ value, label: value })));
  const control = `h(antd.Select, { id: "field", value, onChange: setValue, style: { width: 300 }, options: ${list}, ${props} })`;
  return reactForm("antd", initial, `labelled("${label}", ${control})`);
}

function pickAntd(page: Page, title: string): Promise<void> {
  return page.locator(`.ant-select-item-option[title="${title}"]`).click();
}

function pick(page: Page, name: string): Promise<void> {
  return page.getByRole("option", { name, exact: true }).click();
}

export const PICKERS: Construct[] = [
  {
    name: "antd-select-searchable",
    routes: { "/": antdSelect("Depot", DEPOTS, "showSearch: true") },
    rows: column("Depot", ["Depot 150", "Depot 2", "Depot 999", "Depot 202"]),
    async demonstrate(page) {
      await page.locator(".ant-select").click();
      await page.keyboard.type("Depot 150");
      await pickAntd(page, "Depot 150");
      await save(page);
    },
    outcomes: ["skipped", "done", "halted", "done"],
    writes: values("Depot 150", "Depot 2", null, "Depot 202"),
  },
  {
    name: "antd-select-scrolled",
    routes: { "/": antdSelect("Depot", DEPOTS, "showSearch: false") },
    rows: column("Depot", ["Depot 4", "Depot 187", "Depot 20"]),
    async demonstrate(page) {
      await page.locator(".ant-select").click();
      await pickAntd(page, "Depot 4");
      await save(page);
    },
    writes: values("Depot 4", "Depot 187", "Depot 20"),
  },
  {
    name: "antd-multi-select",
    routes: {
      "/": antdSelect("Colours", ["Red", "Dark green", "Green", "Blue", "Amber"], `mode: "multiple"`, []),
    },
    rows: column("Colours", ["Red; Blue", "Green", "Amber; Dark green; Red", ""]).map((row, index) => ({
      ...row,
      Order: `A-${index + 11}`,
    })),
    async demonstrate(page) {
      await page.locator(".ant-select").click();
      await pickAntd(page, "Red");
      await pickAntd(page, "Blue");
      await page.keyboard.press("Escape");
      await save(page);
    },
    writes: values(["Red", "Blue"], ["Green"], ["Amber", "Dark green", "Red"], []),
  },
  {
    name: "bar-of-buttons",
    routes: {
      "/": form(
        "New contact",
        `<div role="tablist">${["Letter", "SMS", "Call"].map((way) => `<button role="tab">${way}</button>`).join("")}</div>`,
        "{ value: way }",
        `let way; each("[role=tab]", "click", (tab) => { way = tab.textContent; });`,
      ),
    },
    rows: column("Channel", ["Letter", "sms", "Call"]),
    async demonstrate(page) {
      await page.getByText("Letter").click();
      await save(page);
    },
    writes: values("Letter", "SMS", "Call"),
  },
  {
    name: "two-list-picker",
    routes: {
      "/": form(
        "New post",
        `${select("Available", "from", ["Red", "Green", "Blue"], "multiple")}<button id="move" disabled>Choose</button>${select("Chosen", "to", [], "multiple")}`,
        "{ value: [...to.options].map(({ label }) => label) }",
        `from.onchange = () => { move.disabled = false; }; move.onclick = () => { to.append(...from.selectedOptions); move.disabled = true; };`,
      ),
    },
    rows: column("Tags", ["Green", "Red; Blue", ""]).map((row, index) => ({
      ...row,
      Post: `P-${index + 11}`,
    })),
    async demonstrate(page) {
      await page.getByText("Green").click();
      await press(page, "Choose");
      await save(page);
    },
    writes: values(["Green"], ["Red", "Blue"], []),
  },
  {
    name: "mui-autocomplete",
    routes: {
      "/": reactForm(
        "mui",
        null,
        `h(MaterialUI.Autocomplete, { options: ${JSON.stringify(FIRMS)}, value, onChange: (_, chosen) => setValue(chosen),
          renderInput: (props) => h(MaterialUI.TextField, { ...props, label: "Customer" }) })`,
      ),
    },
    ...CHOSEN_FIRMS,
    async demonstrate(page) {
      await type(page.getByRole("combobox"), "Glob");
      await pick(page, "Globex");
      await save(page);
    },
  },
  {
    name: "mui-select",
    routes: {
      "/": reactForm(
        "mui",
        "",
        `labelled("Customer", h(MaterialUI.Select, { labelId: "label", value, fullWidth: true, onChange: (event) => setValue(event.target.value) },
          ${JSON.stringify(FIRMS)}.map((firm) => h(MaterialUI.MenuItem, { key: firm, value: firm }, firm))))`,
      ),
    },
    ...CHOSEN_FIRMS,
    async demonstrate(page) {
      await page.getByRole("combobox").click();
      await pick(page, "Globex");
      await save(page);
    },
  },
  {
    name: "select2-late-results",
    routes: {
      "/": form(
        "New order",
        `<label for="firm">Customer</label> <select id="firm" style="width:300px"></select>`,
        "{ value: firm.value }",
        `$(firm).select2({ ajax: { url: "/firms", dataType: "json", delay: 150 } });`,
        "select2",
      ),
      "/firms": dynamic(
        (query) => JSON.stringify({ results: findFirms(query).map((text) => ({ id: text, text })) }),
        400,
      ),
    },
    ...CHOSEN_FIRMS,
    async demonstrate(page) {
      await page.locator(".select2-selection").click();
      await Promise.all([page.waitForResponse(/q=Globex/), type(page.getByRole("searchbox"), "Globex")]);
      await page.locator(".loading-results").waitFor({ state: "detached" });
      await page.locator(".select2-results").getByText("Globex", { exact: true }).click();
      await save(page);
    },
  },
  {
    name: "option-removed-on-mousedown",
    routes: {
      "/": form(
        "New order",
        `${field("Customer", "firm", "autocomplete=off")}<ul id="list"></ul>`,
        "{ value: chosen }",
        `let chosen = null;
        firm.oninput = async () => {
          const query = firm.value;
          const found = await (await fetch("/firms?q=" + encodeURIComponent(query))).json();
          if (query === firm.value) list.innerHTML = found.map((name) => "<li>" + name).join("");
        };
        each("li", "mousedown", (option) => { chosen = firm.value = option.textContent; list.innerHTML = ""; });`,
      ),
      "/firms": dynamic((query) => JSON.stringify(findFirms(query)), 200),
    },
    ...CHOSEN_FIRMS,
    async demonstrate(page) {
      await type(page.getByLabel("Customer"), "Globex");
      await page.getByText("Globex", { exact: true }).click();
      await save(page);
    },
  },
  {
    name: "flatpickr",
    routes: {
      "/": form("New order", field("Due", "due"), "{ value: due.value }", "flatpickr(due);", "flatpickr"),
    },
    rows: column("Due", DATES),
    async demonstrate(page) {
      await page.getByLabel("Due").click();
      await page.locator(".flatpickr-next-month").click();
      await page.locator(".flatpickr-day", { hasText: /^17$/ }).click();
      await save(page);
    },
    writes: values(...DATES),
  },
  {
    name: "antd-date-picker",
    routes: {
      "/": reactForm(
        "antd",
        "",
        `labelled("Due", h(antd.DatePicker, { id: "field", onChange: (_, text) => setValue(text) }))`,
      ),
    },
    rows: column("Due", DATES),
    async demonstrate(page) {
      await page.getByLabel("Due").click();
      await page.locator(".ant-picker-header-next-btn").click();
      await page.locator(`.ant-picker-cell-in-view[title="${DATES[0]}"]`).click();
      await save(page);
    },
    writes: values(...DATES),
  },
];
