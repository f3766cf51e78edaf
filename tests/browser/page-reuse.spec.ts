// A row goes on in the page that the last one left only where nothing of that row remains.

import type { Page } from "@playwright/test";
import { doChore, outcomes, SAVE } from "../rig/chore.ts";
import { expect, test } from "../rig/fixtures.ts";
import { type } from "../rig/person.ts";
import type { Handler } from "../rig/rig.ts";
import { columnOf } from "../rig/rows.ts";

const GUESTS = ["Ann", "Bob", "Cyd", "Dee", "Eli", "Fay"];
const ROWS = columnOf("Guest", ...GUESTS);
const ALL_DONE = ["skipped", "done", "done", "done", "done", "done"];

/** A page that counts its loads. */
function counted(html: string): { page: Handler; loads(): number } {
  let loads = 0;
  return { page: (_request, _body, response) => response.end(html, () => loads++), loads: () => loads };
}

/** `send` is the script that saves `guest`. */
function guestForm(send: string) {
  return counted(`<!doctype html><form id="form"><label>Guest <input name="guest"></label><button>Save</button></form>
    <label><input type="checkbox" id="more"> Bring a friend</label>${SAVE}<script>
    const memory = [];
    form.onsubmit = async (event) => {
      event.preventDefault();
      const guest = form.guest.value;
      ${send};
      form.reset();
    };</script>`);
}

async function addAnn(page: Page): Promise<void> {
  await type(page.getByLabel("Guest"), "Ann");
  await page.getByRole("button").click();
  await page.getByText("Saved").waitFor();
}

const FORMS: [name: string, send: string, sent: (guest: string) => object, isReused: boolean][] = [
  ["empties itself", "await save({ guest })", (guest) => ({ guest }), true],
  [
    "keeps a list in its memory",
    "memory.push(guest); await save({ guests: memory })",
    (guest) => ({ guests: [guest] }),
    false,
  ],
  [
    "remembers what it created",
    "await save({ guest, replaces: memory[0] ?? '' }); memory[0] = 'g7'",
    (guest) => ({ guest, replaces: "" }),
    false,
  ],
  ["leaves a tick behind", "await save({ guest }); more.checked = true", (guest) => ({ guest }), false],
];

for (const [name, send, sentFor, isReused] of FORMS) {
  test(`a form that ${name} is ${isReused ? "loaded twice" : "loaded for each row"}`, async ({ home }) => {
    const { page, loads } = guestForm(send);
    const { run, sent } = await doChore(home, { routes: { "/": page }, rows: ROWS, demonstrate: addAnn });
    expect(sent).toEqual(GUESTS.map(sentFor));
    expect(outcomes(run)).toEqual(ALL_DONE);
    expect(loads() - 1).toBe(isReused ? 2 : 5);
  });
}

test("an app that reloads itself a moment after each save is left to do so", async ({ home }) => {
  const { page, loads } = guestForm(
    "await save({ guest }); if (guest !== 'Ann') setTimeout(() => location.reload(), 1500)",
  );
  const { run, sent } = await doChore(home, { routes: { "/": page }, rows: ROWS, demonstrate: addAnn });
  expect(sent).toEqual(GUESTS.map((guest) => ({ guest })));
  expect(outcomes(run)).toEqual(ALL_DONE);
  expect(loads() - 1).toBeGreaterThanOrEqual(5);
});

test("a row takes the site's own link from the page that the last save led to", async ({ home }) => {
  const menu = `<!doctype html><nav><a href="/new">New guest</a></nav>`;
  const { page, loads } = counted(`${menu}<h1>Welcome</h1>`);
  const { run, sent } = await doChore(home, {
    routes: {
      "/": page,
      "/new": `${menu}<form method="post"><label>Guest <input name="guest"></label><button>Save</button></form>`,
      "POST /new": (_request, _body, response) => response.writeHead(303, { location: "/thanks" }).end(),
      "/thanks": `${menu}<p role="status">Saved</p>`,
    },
    rows: ROWS,
    async demonstrate(page) {
      await page.getByRole("link").click();
      await addAnn(page);
    },
  });
  expect(sent).toEqual(GUESTS.map((guest) => ({ guest })));
  expect(outcomes(run)).toEqual(ALL_DONE);
  expect(loads() - 1).toBe(2);
});

for (const [left, loaded] of [
  ["", 2],
  ["searching.only.value = 'checked-in'", 5],
] as const) {
  test(`a row searches from the last row's results ${left ? "unless that search has changed" : "at once"}`, async ({
    home,
  }) => {
    const search = `<!doctype html><form id="searching" action="/found"><input type="search" name="q" aria-label="Search">
      <input type="hidden" name="only"></form>`;
    const { page, loads } = counted(search);
    const { run, sent } = await doChore(home, {
      routes: {
        "/": page,
        "/found": ({ url = "" }, _body, response) => {
          const guest = new URL(url, "http://site").searchParams.get("q");
          const row = (name: unknown) =>
            `<tr><td>${name}<td><button onclick="save({ guest: '${name}' }); ${left}">Check in</button>`;
          response.end(
            `${search}<table><tr><th>Guest<th>Action${row(guest)}${row("Walk In")}</table>${SAVE}`,
          );
        },
      },
      rows: ROWS,
      async demonstrate(page) {
        await type(page.getByLabel("Search"), "Ann");
        await page.keyboard.press("Enter");
        await page.getByRole("button").first().click();
        await page.getByText("Saved").waitFor();
      },
    });
    expect(sent).toEqual(GUESTS.map((guest) => ({ guest })));
    expect(outcomes(run)).toEqual(ALL_DONE);
    expect(loads() - 1).toBe(loaded);
  });
}

test("a value that the last row left on the page is never kept for the next", async ({ home }) => {
  const { run } = await doChore(home, {
    routes: {
      "/": `<!doctype html><form id="form"><input type="search" name="q" aria-label="Search"></form>
        <dl hidden id="card"><dt>Table</dt><dd id="seat"></dd></dl><script>
        form.onsubmit = async (event) => {
          event.preventDefault();
          const table = await (await fetch("/table?q=" + form.q.value)).text();
          card.hidden = false;
          setTimeout(() => { seat.textContent = table }, 300);
        };</script>`,
      "/table": ({ url = "" }, _body, response) => response.end(`No. ${GUESTS.indexOf(url.slice(-3)) + 11}`),
    },
    rows: ROWS,
    async demonstrate(page) {
      await type(page.getByLabel("Search"), "Ann");
      await page.keyboard.press("Enter");
      await page.getByText("No. 11").waitFor();
      await home.mimic("record", "keep", "Table");
      await page.getByText("No. 11").click();
    },
  });
  expect(run.rows.map(({ outputs }) => outputs.Table)).toEqual(GUESTS.map((_, place) => `No. ${place + 11}`));
});

test("a list that is fetched a while after its page has loaded is still waited for", async ({ home }) => {
  const { run, sent } = await doChore(home, {
    routes: {
      "/": `<!doctype html><table><thead><tr><th>Guest<th>Action<tbody id="list"></table>${SAVE}<script>
        setTimeout(async () => { list.innerHTML = await (await fetch("/guests")).text() }, 400);
        list.onclick = ({ target }) => save({ guest: target.closest("tr").cells[0].textContent });</script>`,
      "/guests": GUESTS.map((guest) => `<tr><td>${guest}<td><button>Check in</button>`).join(""),
    },
    rows: ROWS,
    async demonstrate(page) {
      await page.getByRole("button").first().click();
      await page.getByText("Saved").waitFor();
    },
  });
  expect(sent).toEqual(GUESTS.map((guest) => ({ guest })));
  expect(outcomes(run)).toEqual(ALL_DONE);
});

test("an answer to the last search doesn't make this row's record a missing one", async ({ home }) => {
  const { run, sent } = await doChore(home, {
    routes: {
      "/": `<!doctype html><input id="search" type="search" aria-label="Search">
        <table><thead><tr><th>Guest<th>Action<tbody id="list"></table>${SAVE}<script>
        const show = async (text) => {
          const all = (await (await fetch("/guests?q=" + text)).text()).split("|");
          const found = [...all.filter((guest) => text && guest.includes(text)), "Walk In", "No Show"];
          list.innerHTML = found.map((guest) => "<tr><td>" + guest + "<td><button>Check in</button>").join("");
        };
        const isSlow = () => ${JSON.stringify(GUESTS.slice(4))}.includes(search.value);
        search.oninput = () => (isSlow() ? (show(""), setTimeout(show, 1200, search.value)) : show(search.value));
        list.onclick = ({ target }) => save({ guest: target.closest("tr").cells[0].textContent });</script>`,
      "/guests": GUESTS.join("|"),
    },
    rows: ROWS,
    async demonstrate(page) {
      await page.getByLabel("Search").fill(GUESTS[0]);
      await page.getByRole("row", { name: GUESTS[0] }).getByRole("button").click();
      await page.getByText("Saved").waitFor();
    },
  });
  expect(sent).toEqual(GUESTS.map((guest) => ({ guest })));
  expect(outcomes(run)).toEqual(ALL_DONE);
});
