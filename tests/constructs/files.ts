// Files that go up, and files that come down.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import type { Page } from "@playwright/test";
import { chooseFile, dropFile } from "../rig/gestures.ts";
import type { Handler } from "../rig/rig.ts";
import { until } from "../rig/until.ts";
import type { Construct } from "./construct.ts";
import type { Lesson } from "./lesson.ts";
import { column, dynamic, form, html, press, save, table } from "./pages.ts";

const NUMBERS = ["INV-71", "INV-72", "INV-73"];
const SENT_FILE = "{ name: chosen.name, text: await chosen.text() }";

const RECEIPTS = {
  rows: column("Receipt", ["one.txt", "two.txt", "lost.txt"]),
  files: { "one.txt": "Receipt one", "two.txt": "Receipt two" },
  outcomes: ["skipped", "done", "halted invalid_input"],
  writes: [{ name: "one.txt", text: "Receipt one" }, { name: "two.txt", text: "Receipt two" }, null],
};

const INVOICES = {
  rows: column("Number", NUMBERS),
  outcomes: ["done", "done", "done"],
  writes: [null, null, null],
};
const STATEMENTS = NUMBERS.map((number) => new RegExp(`^Statement of ${number}\nEnd$`));

function invoices(action: (number: string) => string, code = "", numbers = NUMBERS): string {
  return html(
    "Invoices",
    table(
      ["Number", "Action"],
      numbers.map((number) => [number, action(number)]),
    ),
    code,
  );
}

const downloadLink = (number: string) => `<a href="/export?of=${number}">Download</a>`;

/** Every file has the same name, and arrives in two parts. */
function statement(pauseMs: number): Handler {
  return (request, _, response) => {
    response.setHeader("content-type", "text/csv");
    response.setHeader("content-disposition", "attachment; filename=statement.csv");
    setTimeout(() => response.write(`Statement of ${request.url?.split("=")[1]}\n`), pauseMs);
    setTimeout(() => response.end("End"), pauseMs * 2);
  };
}

function pdf(title: string): string {
  return `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]>> endobj
4 0 obj <</Title (${title})>> endobj
trailer <</Root 1 0 R/Info 4 0 R>>
%%EOF`;
}

async function download(page: Page, { browserDownloads }: Lesson): Promise<void> {
  const complete = () => readdirSync(browserDownloads).filter((name) => name.endsWith(".csv")).length;
  const before = complete();
  await page.getByText("Download", { exact: true }).first().click();
  await until("the download", async () => complete() > before);
}

export const FILES: Construct[] = [
  {
    name: "upload-by-hidden-input",
    routes: {
      "/": form(
        "Receipts",
        `<input id="file" type="file" hidden><button id="browse">Browse</button>`,
        SENT_FILE,
        "let chosen; browse.onclick = () => file.click(); file.onchange = () => { [chosen] = file.files; };",
      ),
    },
    ...RECEIPTS,
    async demonstrate(page, lesson) {
      await chooseFile(page.getByText("Browse"), lesson.file("one.txt"));
      await save(page);
    },
  },
  {
    name: "upload-by-drop-zone",
    routes: {
      "/": form(
        "Receipts",
        `<div id="zone" style="padding:40px;border:2px dashed">Drop a receipt here</div><p id="picked"></p>`,
        SENT_FILE,
        `let chosen;
        zone.ondragover = (event) => event.preventDefault();
        zone.ondrop = (event) => { event.preventDefault(); [chosen] = event.dataTransfer.files; picked.textContent = chosen.name; };`,
      ),
    },
    ...RECEIPTS,
    async demonstrate(page, lesson) {
      await dropFile(page.locator("#zone"), lesson.file("one.txt"));
      await page.getByText("one.txt").waitFor();
      await save(page);
    },
  },
  {
    name: "slow-download",
    routes: { "/": invoices(downloadLink), "/export": statement(500) },
    ...INVOICES,
    demonstrate: download,
    saved: STATEMENTS,
  },
  {
    name: "download-made-in-the-page",
    routes: {
      "/": invoices(
        () => "<button>Download</button>",
        `each("button", "click", (button) => setTimeout(() => {
          const text = "Statement of " + button.closest("tr").dataset.key + "\\nEnd";
          Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([text])), download: "statement.csv" }).click();
        }, 700));`,
      ),
    },
    ...INVOICES,
    demonstrate: download,
    saved: STATEMENTS,
  },
  {
    name: "download-named-by-template",
    routes: { "/": invoices(downloadLink), "/export": statement(0) },
    ...INVOICES,
    demonstrate: download,
    refine: (_, lesson) => lesson.editSteps(/download/i, "--save-as", "Statement {Number} {last month}"),
    flags: ["--today", "2028-03-15"],
    saved: STATEMENTS,
    check({ rows }) {
      assert.match(basename(String(rows[1].outputs.file)), /^Statement INV-72 (2028-02|February 2028)\.csv$/);
    },
  },
  {
    name: "download-what-is-new",
    routes: { "/": invoices(downloadLink), "/export": statement(0) },
    ...INVOICES,
    rowsTab: "Invoices",
    demonstrate: download,
    saved: STATEMENTS,
    async check(_, lesson) {
      lesson.site.routes["/"] = invoices(downloadLink, "", ["INV-74", ...NUMBERS]);
      await lesson.browser.visit(({ page }) => page.reload());
      const { rows } = await lesson.run();
      assert.deepEqual(
        rows.map(({ status }) => status),
        ["done", "skipped", "skipped", "skipped"],
      );
      assert.equal(readFileSync(String(rows[0].outputs.file), "utf8"), "Statement of INV-74\nEnd");
      assert.equal(readdirSync(lesson.downloads).length, 4);
    },
  },
  {
    name: "pdf-link",
    routes: {
      "/": invoices((number) => `<a href="/pdf?of=${number}">View</a>`),
      "/pdf": (request, _, response) => {
        const number = request.url?.split("=")[1];
        if (number === "INV-73")
          return response.end(html("Sign in", `<label>Password <input type="password"></label>`));
        return response.setHeader("content-type", "application/pdf").end(pdf(`Invoice ${number}`));
      },
    },
    ...INVOICES,
    async demonstrate(page) {
      await page.getByRole("link").first().click();
      await page.waitForURL(/pdf/);
    },
    outcomes: ["done", "done", "halted"],
    saved: [/^%PDF.*Invoice INV-71/s, /^%PDF.*Invoice INV-72/s, null],
  },
  {
    name: "print-button",
    routes: {
      "/": invoices((number) => `<a href="/invoice?of=${number}">Open</a>`),
      "/invoice": dynamic((query) =>
        html(`Invoice ${query.get("of")}`, `<button id="go">Print</button>`, "go.onclick = () => print();"),
      ),
    },
    ...INVOICES,
    async demonstrate(page) {
      await page.getByRole("link").first().click();
      await press(page, "Print");
    },
    // A printed PDF has the page's title in plain text.
    saved: NUMBERS.map((number) => new RegExp(`^%PDF.*Invoice ${number}`, "s")),
  },
];
