// Fields that don't hold a cell as the sheet spells it, or that the request names misleadingly.

import { rowsOf } from "../../../rig/rows.ts";
import { choose, type } from "../form-gestures.ts";
import { numbers, options, store, type Widget } from "./widget.ts";

const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);

/** autoNumeric/autoNumeric#199, SeleniumHQ/selenium#3305. The sheet has decimal points and the page decimal commas. */
export const DECIMAL_COMMA: Widget = {
  name: "decimal-comma",
  rows: rowsOf(["Voucher", "Amount"], ["V-1", "1250.5"], ["V-2", "19.99"], ["V-3", "12000"], ["V-4", "0.75"]),
  page: () => `<label>Voucher <input id="v"></label> <label>Amount <input id="a"></label>
    <button onclick="save({ Voucher: v.value, Amount: String(amount.getNumber()) })">Store</button>
    <script src="/lib/autonumeric.js"></script>
    <script>const amount = new AutoNumeric(a, { digitGroupSeparator: ".", decimalCharacter: "," })</script>`,
  async demonstrate(page, row) {
    await type(page.getByLabel("Voucher"), row.Voucher);
    await type(page.getByLabel("Amount"), row.Amount.replace(".", ","));
    await store(page);
  },
};

/** browser-use/browser-use#1740. One column of dates feeds three selects. */
export const DATE_SELECTS: Widget = {
  name: "date-in-three-selects",
  rows: rowsOf(
    ["Name", "Date of birth"],
    ["Ines Varga", "1988-03-24"],
    ["Tom Okafor", "1971-11-05"],
    ["Mei Sandhu", "2001-07-30"],
    ["Lars Quist", "1964-01-17"],
  ),
  page: () => `<label>Name <input id="n"></label>
    <fieldset><legend>Date of birth</legend>
      <select id="d" aria-label="Day">${options(numbers(1, 31))}</select>
      <select id="m" aria-label="Month">${options(MONTHS)}</select>
      <select id="y" aria-label="Year">${options(numbers(1950, 60))}</select>
    </fieldset>
    <button onclick="save({ Name: n.value, 'Date of birth': date() })">Store</button>
    <script>const date = () => [y.value, m.selectedIndex, d.value].map((part) => String(part).padStart(2, 0)).join("-")</script>`,
  async demonstrate(page, row) {
    const [year, month, day] = row["Date of birth"].split("-").map(Number);
    await type(page.getByLabel("Name"), row.Name);
    await choose(page.getByLabel("Day"), String(day));
    await choose(page.getByLabel("Month"), MONTHS[month - 1]);
    await choose(page.getByLabel("Year"), String(year));
    await store(page);
  },
};

/** An ordinary field that the request calls "Method". */
export const METHOD_FIELD: Widget = {
  name: "field-named-method",
  rows: rowsOf(
    ["Parcel", "Method"],
    ["PK-501", "Post"],
    ["PK-502", "Post"],
    ["PK-503", "Courier"],
    ["PK-504", "Freight"],
  ),
  page: () => `<label>Parcel <input id="p"></label>
    <label>Method <select id="m">${options(["Courier", "Freight", "Post"])}</select></label>
    <button onclick="save({ Parcel: p.value, Method: m.value })">Store</button>`,
  async demonstrate(page, row) {
    await type(page.getByLabel("Parcel"), row.Parcel);
    await choose(page.getByLabel("Method"), row.Method);
    await store(page);
  },
};
