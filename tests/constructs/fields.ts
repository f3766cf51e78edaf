// Native fields, and the scripts that sites wrap them in.

import assert from "node:assert/strict";
import { typeParts } from "../rig/gestures.ts";
import { choose, type } from "../rig/person.ts";
import type { Construct } from "./construct.ts";
import {
  column,
  field,
  form,
  NAMES,
  NOTE,
  NOTE_FIELDS,
  NOTE_ROWS,
  NOTED,
  reactForm,
  save,
  saveNote,
  select,
  values,
} from "./pages.ts";

const HIDDEN_BOXES = `<style>label input { position: absolute; opacity: 0; width: 0; height: 0 }
  label span::before { content: ""; display: inline-block; width: 14px; height: 14px; border: 1px solid }
  input:checked + span::before { background: teal }</style>`;

export const FIELDS: Construct[] = [
  {
    name: "react-controlled-input",
    routes: {
      "/": reactForm(
        "react",
        "",
        `labelled("Name", h("input", { id: "field", value, onChange: (event) => setValue(event.target.value) }))`,
      ),
    },
    rows: column("Name", NAMES),
    async demonstrate(page) {
      await type(page.getByLabel("Name"), "Ann Lee");
      await save(page);
    },
    writes: values(...NAMES),
  },
  {
    name: "masked-input",
    routes: {
      "/": form(
        "New contact",
        field("Phone", "phone"),
        "{ phone: phone.value }",
        `phone.oninput = () => {
          const digits = [...phone.value.replace(/\\D/g, "")];
          phone.value = "(___) ___-____".replace(/_/g, () => digits.shift() ?? "_").replace(/\\D*$/, "");
        };`,
      ),
    },
    rows: column("Phone", ["5550101234", "5550207788", "555030990012", "(555) 040-6655"]),
    async demonstrate(page) {
      await type(page.getByLabel("Phone"), "5550101234");
      await save(page);
    },
    outcomes: ["skipped", "done", "halted", "done"],
    writes: [{ phone: "(555) 010-1234" }, { phone: "(555) 020-7788" }, null, { phone: "(555) 040-6655" }],
  },
  {
    name: "mask-that-takes-only-keys",
    routes: {
      "/": form(
        "New contact",
        field("Code", "code"),
        "{ value: code.value }",
        `code.onbeforeinput = (event) => { if (event.inputType === "insertText") event.preventDefault(); };
        code.onkeypress = (event) => { event.preventDefault(); code.value += event.key; };`,
      ),
    },
    rows: column("Code", ["40417", "99020", "12"]),
    async demonstrate(page) {
      await type(page.getByLabel("Code"), "40417");
      await save(page);
    },
    writes: values("40417", "99020", "12"),
  },
  {
    name: "date-time-and-number-inputs",
    routes: {
      "/": form(
        "New booking",
        field("Day", "day", "type=date") +
          field("Time", "time", "type=time") +
          field("Price", "price", "type=number step=0.01"),
        "{ day: day.value, time: time.value, price: price.valueAsNumber }",
      ),
    },
    rows: [
      { Day: "2021-03-17", Time: "09:30", Price: "1250.5" },
      { Day: "2022-11-04", Time: "16:45", Price: "80" },
      { Day: "2023-02-30", Time: "08:00", Price: "12" },
      { Day: "2020-02-29", Time: "00:05", Price: "0.75" },
    ],
    async demonstrate(page) {
      await typeParts(page.getByLabel("Day"), "03172021");
      await typeParts(page.getByLabel("Time"), "0930A");
      await type(page.getByLabel("Price"), "1250.5");
      await save(page);
    },
    outcomes: ["skipped", "done", "halted", "done"],
    writes: [
      { day: "2021-03-17", time: "09:30", price: 1250.5 },
      { day: "2022-11-04", time: "16:45", price: 80 },
      null,
      { day: "2020-02-29", time: "00:05", price: 0.75 },
    ],
  },
  {
    name: "maxlength",
    routes: { "/": form("New product", field("Code", "code", "maxlength=6"), "{ value: code.value }") },
    rows: column("Code", ["AB-12", "CD-34567", "EF-567"]),
    async demonstrate(page) {
      await type(page.getByLabel("Code"), "AB-12");
      await save(page);
    },
    outcomes: ["skipped", "halted", "done"],
    writes: values("AB-12", null, "EF-567"),
  },
  {
    name: "native-select",
    routes: {
      "/": form(
        "New address",
        select("Country", "country", ["", "Austria", "Nigeria", "Niger", "Peru"]),
        "{ value: country.value }",
      ),
    },
    rows: column("Country", ["Peru", "Niger", "Australia", "Austria"]),
    async demonstrate(page) {
      await choose(page.getByLabel("Country"), "Peru");
      await save(page);
    },
    outcomes: ["skipped", "done", "halted", "done"],
    writes: values("Peru", "Niger", null, "Austria"),
  },
  {
    name: "native-multiple-select",
    routes: {
      "/": form(
        "New post",
        select("Tags", "tags", ["Red", "Green", "Blue"], "multiple"),
        "{ value: [...tags.selectedOptions].map((option) => option.label) }",
      ),
    },
    rows: column("Tags", ["Red; Blue", "Green", "Red; Pink", "blue, Green"]),
    async demonstrate(page) {
      await page.getByText("Red").click();
      await page.getByText("Blue").click({ modifiers: ["ControlOrMeta"] });
      await save(page);
    },
    outcomes: ["skipped", "done", "halted", "done"],
    writes: values(["Red", "Blue"], ["Green"], null, ["Green", "Blue"]),
  },
  {
    name: "styled-checkbox-and-radio",
    routes: {
      "/": form(
        "New member",
        `${HIDDEN_BOXES}<p><label><input type="checkbox" id="urgent"><span>Urgent</span></label>
        <p><label><input type="checkbox" id="news" checked><span>Newsletter</span></label>
        <fieldset><legend>Plan</legend>${["Basic", "Plus", "Pro"].map((plan) => `<label><input type="radio" name="plan" value="${plan}"><span>${plan}</span></label>`).join(" ")}</fieldset>`,
        `{ urgent: urgent.checked, news: news.checked, plan: document.querySelector("[name=plan]:checked")?.value }`,
      ),
    },
    rows: [
      { Urgent: "yes", Newsletter: "no", Plan: "Plus" },
      { Urgent: "", Newsletter: "true", Plan: "Pro" },
      { Urgent: "x", Newsletter: "1", Plan: "Basic" },
      { Urgent: "false", Newsletter: "0", Plan: "Plus" },
    ],
    async demonstrate(page) {
      for (const label of ["Urgent", "Newsletter", "Plus"]) await page.getByText(label).click();
      await save(page);
    },
    writes: [
      { urgent: true, news: false, plan: "Plus" },
      { urgent: false, news: true, plan: "Pro" },
      { urgent: true, news: true, plan: "Basic" },
      { urgent: false, news: false, plan: "Plus" },
    ],
  },
  {
    name: "aria-switch",
    routes: {
      "/": form(
        "New member",
        `${field("Name", "who")}<button id="alerts" role="switch" aria-checked="true">Alerts</button>`,
        `{ name: who.value, alerts: alerts.ariaChecked === "true" }`,
        `alerts.onclick = () => { alerts.ariaChecked = alerts.ariaChecked === "false"; };`,
      ),
    },
    rows: NAMES.map((Name, row) => ({ Name, Alerts: ["no", "yes", "no"][row] })),
    async demonstrate(page) {
      await type(page.getByLabel("Name"), "Ann Lee");
      await page.getByRole("switch").click();
      await save(page);
    },
    writes: NAMES.map((name, row) => ({ name, alerts: row === 1 })),
  },
  {
    name: "generated-ids",
    routes: {
      "/": form(
        "New note",
        NOTE_FIELDS,
        NOTE,
        `const [who, note] = document.querySelectorAll("input");
        for (const element of [who, note, submit]) {
          element.id = ":r" + Math.random().toString(36).slice(2, 6) + ":";
          element.className = "css-" + Math.random().toString(36).slice(2, 9);
        }`,
      ),
    },
    rows: NOTE_ROWS,
    demonstrate: saveNote,
    writes: NOTED,
  },
  {
    name: "complaint-that-does-not-stop-the-save",
    routes: {
      "/": form(
        "New note",
        `<form><p class="warning">Notes are public.</p>${NOTE_FIELDS}<p class="error" id="problem"></p></form>`,
        NOTE,
        `who.oninput = () => { problem.textContent = "Enter a note too."; };
        note.oninput = () => { problem.textContent = ""; };
        note.onblur = () => { if (note.value.startsWith("second")) problem.textContent = "That looks like a repeat."; };`,
      ),
    },
    rows: NOTE_ROWS,
    demonstrate: saveNote,
    writes: NOTED,
    check({ rows }) {
      assert.deepEqual(
        rows.slice(1).map(({ message }) => message ?? ""),
        ["It was saved, although the page said: That looks like a repeat.", ""],
      );
    },
  },
];
