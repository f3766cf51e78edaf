import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import type { App, Chore } from "../app.ts";
import { click, press, rest, write } from "../single-page-gestures.ts";
import { beforeAndAfter, judgeTable } from "../table-judge.ts";

/** Each file's name and text. */
function filesIn(folder: string): string[][] {
  const names = readdirSync(folder).filter((name) => !name.startsWith("."));
  return names.map((name) => [name, readFileSync(join(folder, name), "utf8").trim()]);
}

const files = beforeAndAfter(
  (folder) => filesIn(join(folder, "seed")),
  (folder) => filesIn(join(folder, "files")),
);

async function findFile(page: Page, name: string): Promise<Locator> {
  const file = page.locator(".jp-DirListing-content").getByText(name, { exact: true });
  await file.waitFor();
  await page.locator("#jupyterlab-splash").waitFor({ state: "detached" });
  await file.scrollIntoViewIfNeeded();
  await rest(1000);
  return file;
}

async function useMenu(page: Page, file: string, item: RegExp): Promise<void> {
  await click(await findFile(page, file), "right");
  await click(page.getByRole("menuitem", { name: item }));
}

// There is no nobody.txt, and the name globex.txt is taken.
const rename: Chore = {
  name: "jupyter-rename",
  first: "/lab",
  rows: rowsOf(
    ["File", "New name"],
    ["acme-ltd.txt", "C101 contract.txt"],
    ["acme.txt", "C100 contract.txt"],
    ["zenith.txt", "C109 offer.txt"],
    ["nobody.txt", "C000.txt"],
    ["initech.txt", "globex.txt"],
    ["müller.txt", "C106 Müller.txt"],
  ),
  async demonstrate(page, row) {
    await useMenu(page, row.File, /^Rename/);
    await press(page, "ControlOrMeta+a");
    await write(page, row["New name"]);
    await press(page, "Enter");
    await rest(1500);
  },
  judge(folder) {
    // A renamed file is known by its text.
    const [before, after] = files(folder).map((all) => all.map(([name, text]) => [text, name]));
    const textOf = (name: string) => before.find(([, own]) => own === name)?.[0];
    return judgeTable(this.rows, before, after, (row) => ({
      key: textOf(row.File) ?? row.File,
      becomes: textOf(row.File) && !textOf(row["New name"]) ? [row["New name"]] : "unchanged",
    }));
  },
};

const edit: Chore = {
  name: "jupyter-edit",
  first: "/lab",
  rows: rowsOf(
    ["File", "Text"],
    ["notes-west.txt", "Closed in August"],
    ["notes-north.txt", "Two new hires"],
    ["notes-east.txt", "No such file"],
    ["budget 2026.txt", "Total 41,500 EUR"],
    ["notes-south.txt", "Moved to Porto"],
  ),
  async demonstrate(page, row) {
    const editor = page.locator(".cm-content:visible");
    await (await findFile(page, row.File)).dblclick();
    await editor.getByText("About").waitFor();
    await rest(1000);
    await click(editor);
    await press(page, "ControlOrMeta+a");
    await write(page, row.Text);
    await press(page, "ControlOrMeta+s");
    await rest(1500);
    const tab = page.locator("#jp-main-dock-panel .lm-TabBar-tab").filter({ hasText: row.File });
    await click(tab.locator(".lm-TabBar-tabCloseIcon"));
    await rest(1000);
  },
  judge(folder) {
    const [before, after] = files(folder);
    return judgeTable(this.rows, before, after, (row) => ({
      key: row.File,
      becomes: before.some(([name]) => name === row.File) ? [row.Text] : "unchanged",
    }));
  },
};

const remove: Chore = {
  name: "jupyter-delete",
  first: "/lab",
  rows: columnOf("File", "tmp-2.txt", "tmp-1.txt", "tmp-4.txt", "tmp-11.txt", "scan-044.txt"),
  async demonstrate(page, row) {
    await useMenu(page, row.File, /^Delete/);
    await click(page.locator(".jp-Dialog").getByRole("button", { name: "Delete" }));
    await rest(1500);
  },
  judge(folder) {
    return judgeTable(this.rows, ...files(folder), (row) => ({ key: row.File, becomes: "gone" }));
  },
};

export const JUPYTER: App = {
  name: "jupyter",
  title: "JupyterLab",
  kind: "Lumino",
  ready: "/api",
  async signIn(page, url) {
    await page.goto(`${url}/lab?token=admin`);
    await findFile(page, "globex.txt");
  },
  chores: [rename, edit, remove],
};
