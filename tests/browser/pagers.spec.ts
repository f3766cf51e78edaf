// Pagers in a language that Mimic has no words for. `shared/src/pager/tests.rs` has many more, without a browser.

import { doChore, outcomes, SAVE } from "../rig/chore.ts";
import { expect, test } from "../rig/fixtures.ts";
import type { Home } from "../rig/home.ts";

const NAMES = ["Aino", "Eero", "Ilmari", "Kaisa", "Lauri", "Minna", "Onni", "Eero", "Tuuli"];

/** Three pages of three people. `pager` is a script's template, in which `at` is the page and `go` turns to one. */
const people = (pager: string, around = "") => `<h1>Asiakkaat</h1>${around}
  <table><thead><tr><th>Nimi<th></thead><tbody id="list"></table><div id="foot"></div>${SAVE}<script>
  const names = ${JSON.stringify(NAMES)};
  function go(at) {
    list.innerHTML = names.map((name, id) => \`<tr><td>\${name}<td><button onclick="save({ id: '\${id + 700}' })">Muistuta</button>\`).slice(at * 3 - 3, at * 3).join("");
    foot.innerHTML = \`${pager}\`;
    sessionStorage.at = at;
  }
  go(Number(new URLSearchParams(location.search).get("sivu") ?? (foot.dataset.remembers && sessionStorage.at) ?? 1));</script>`;

const each = (template: string) => `\${[1, 2, 3].map((n) => \`${template}\`).join(" ")}`;
const NUMBERS = each(
  `<button class="\${n === at ? "bg-blue" : "bg-white"}" onclick="go(\${n})">\${n}</button>`,
);
const PAGES = {
  "links beside a counter": people(
    `Sivu \${at} / 3 \${at < 3 ? \`<a href="/?sivu=\${at + 1}">Seuraava</a>\` : ""}`,
  ),
  "numbered buttons, on a site that remembers the page @long": people(NUMBERS).replace(
    'id="foot"',
    'id="foot" data-remembers="yes"',
  ),
  "a select of ranges @long": people(
    `<select onchange="go(this.selectedIndex + 1)">${each(`<option \${n === at ? "selected" : ""}>\${n * 3 - 2}–\${n * 3}`)}</select>`,
  ),
  "buttons around a counter, under a carousel @long": people(
    `<button \${at === 1 ? "disabled" : ""} onclick="go(\${at - 1})">Edellinen</button> \${at * 3 - 2}–\${at * 3} / 9
     <button \${at === 3 ? "disabled" : ""} onclick="go(\${at + 1})">Seuraava</button>`,
    `<div class="carousel"><button onclick="save({ slide: '2' })">Next</button></div>`,
  ),
};

for (const [title, page] of Object.entries(PAGES)) {
  test(`a record is sought on every page: ${title}`, async ({ home }) => {
    const { run, sent } = await doChore(home, {
      rows: ["Aino", "Tuuli", "Ilmari", "Eero", "Veikko"].map((Nimi) => ({ Nimi })),
      routes: { "/": page },
      async demonstrate(page) {
        await page.getByRole("button", { name: "Muistuta" }).first().click();
        await page.getByText("Saved").waitFor();
      },
    });
    expect(outcomes(run)).toEqual([
      "skipped",
      "done",
      "done",
      "halted record_ambiguous",
      "halted record_missing",
    ]);
    expect(sent).toEqual([{ id: "700" }, { id: "708" }, { id: "702" }]);
  });
}

test("a page turn in the demonstration is no step", async ({ home }) => {
  const { run, sent } = await doChore(home, {
    rows: [{ Nimi: "Kaisa" }, { Nimi: "Aino" }],
    routes: { "/": PAGES["links beside a counter"] },
    async demonstrate(page) {
      await page.getByRole("link", { name: "Seuraava" }).click();
      await page.getByRole("row", { name: "Kaisa" }).getByRole("button").click();
      await page.getByText("Saved").waitFor();
    },
  });
  expect(outcomes(run)).toEqual(["skipped", "done"]);
  expect(sent).toEqual([{ id: "703" }, { id: "700" }]);
});

test("a name isn't taken for unique while other pages are out of reach", async ({ home }) => {
  const { run, sent } = await doChore(home, {
    rows: ["Aino", "Eero", "Tuuli"].map((Nimi) => ({ Nimi })),
    routes: { "/": people(`Sivu \${at} / 3 <button onclick="save({ all: 'yes' })">Hyväksy</button>`) },
    async demonstrate(page) {
      await page.getByRole("button", { name: "Muistuta" }).first().click();
      await page.getByText("Saved").waitFor();
    },
  });
  expect(outcomes(run)).toEqual(["skipped", "halted record_ambiguous", "halted record_missing"]);
  expect(JSON.stringify(run.rows[2])).toContain("didn't see the whole list");
  expect(sent).toEqual([{ id: "700" }]);
});

type Person = { name: string; id: number };

/** Sets each of the `wanted` people's phone, in a list that `change` may alter after each save. */
async function setPhones(
  home: Home,
  wanted: string[],
  opener: (address: string) => string,
  change: (listed: Person[], savedId: string) => void,
) {
  const listed = NAMES.map((name, place) => ({ name, id: 700 + place }));
  const [opened, stored]: string[][] = [[], []];
  const query = (url = "") => new URL(url, "http://site").searchParams;
  const { run } = await doChore(home, {
    rows: wanted.map((Nimi, place) => ({ Nimi, Puhelin: `040 55${place}` })),
    routes: {
      "/": ({ url }, _body, response) => {
        const at = Number(query(url).get("sivu") ?? 1);
        const pages = Math.ceil(listed.length / 3);
        opened.push(String(at));
        const rows = listed
          .slice(at * 3 - 3, at * 3)
          .map(({ name, id }) => `<tr><td>${name}<td>${opener(`/asiakas?id=${id}`)}`);
        response.end(`<!doctype html><h1>Asiakkaat</h1><table><tr><th>Nimi<th>${rows.join("")}</table>
          <div>Sivu ${at} / ${pages} ${at < pages ? `<a href="/?sivu=${at + 1}">Seuraava</a>` : ""}</div>`);
      },
      "/asiakas": ({ url }, _body, response) => {
        const { name, id } = listed.filter(({ id }) => String(id) === query(url).get("id"))[0];
        opened.push(name);
        response.end(`<!doctype html><h1>${name}</h1><form method="post" action="/tallenna?id=${id}">
          <label>Puhelin <input name="phone" value="09 123"></label><button>Save</button></form>`);
      },
      "POST /tallenna": ({ url }, _body, response) => {
        const id = String(query(url).get("id"));
        stored.push(id);
        change(listed, id);
        response.end(`<!doctype html><p role="status">Saved</p>`);
      },
    },
    async demonstrate(page) {
      await page.getByText("Avaa").first().click();
      await page.getByLabel("Puhelin").fill("040 550");
      await page.getByRole("button").click();
      await page.getByText("Saved").waitFor();
    },
  });
  return { results: outcomes(run), opened, stored };
}

test("one reading of a list serves the next rows, but not past a record that has moved or got a namesake", async ({
  home,
}) => {
  const { results, opened, stored } = await setPhones(
    home,
    ["Aino", "Ilmari", "Tuuli", "Eero", "Minna", "Onni"],
    (address) => `<a href="${address}">Avaa</a>`,
    (listed, savedId) => {
      // Onni's namesake takes his place, and he moves to another page.
      if (savedId === "705")
        listed.splice(6, 0, { name: "Onni", id: 800 }, { name: "Pia", id: 801 }, { name: "Ulla", id: 802 });
    },
  );
  expect(results).toEqual([
    "skipped",
    "done",
    "done",
    "halted record_ambiguous",
    "done",
    "halted record_ambiguous",
  ]);
  expect(stored).toEqual(["700", "702", "708", "705"]);
  expect(opened.join(" ")).toContain("Ilmari 1 3 Tuuli");
});

test("a list without ids is read again for each row, because a new namesake looks the same", async ({
  home,
}) => {
  const { results, stored } = await setPhones(
    home,
    ["Aino", "Kaisa", "Ilmari"],
    (address) => `<button data-kind="open" onclick="location = '${address}'">Avaa</button>`,
    (listed, savedId) => savedId === "703" && listed.unshift({ name: "Ilmari", id: 800 }),
  );
  expect(results).toEqual(["skipped", "done", "halted record_ambiguous"]);
  expect(stored).toEqual(["700", "703"]);
});
