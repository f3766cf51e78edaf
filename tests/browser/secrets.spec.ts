// Secrets that no word list gives away: each is typed for the right row, and stored nowhere.

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { field, form, html, press, save } from "../constructs/pages.ts";
import { doChore, outcomes } from "../rig/chore.ts";
import { expect, test } from "../rig/fixtures.ts";
import { type Home, statuses } from "../rig/home.ts";
import { type } from "../rig/person.ts";
import { serveSite } from "../rig/site.ts";

const MASKED = 'type="password"';
const USERS = [
  { Nimi: "Aino", Vanha: "kuusi-Joki-1180", Uusi: "Aino-uusi-7731" },
  { Nimi: "Eero", Vanha: "koivu-Lahti-2291", Uusi: "Eero-uusi-8842" },
  { Nimi: "Sari", Vanha: "tammi-Niemi-3302", Uusi: "Sari-uusi-9953" },
];

test.beforeEach(({ home }) => {
  home.env.MIMIC_LOG = "trace";
});

async function fill(page: Page, texts: Record<string, string>): Promise<void> {
  for (const [label, text] of Object.entries(texts))
    await type(page.getByLabel(label, { exact: true }), text);
}

async function expectNowhere(home: Home, secrets: string[], prompts: unknown = []): Promise<void> {
  const told = [
    readFileSync(await home.export(), "utf8"),
    home.rig.diagnosis(),
    JSON.stringify(prompts),
  ].join();
  expect(secrets.filter((secret) => told.includes(secret))).toEqual([]);
  expect(secrets.flatMap((secret) => home.filesHolding(secret))).toEqual([]);
}

test("masked fields get their own columns, though no name says which", async ({ home, model }) => {
  home.useModel(model);
  const fields =
    field("Nimi", "who") + ["A", "B", "C"].map((id) => field(`Tunnus ${id}`, id, MASKED)).join("");
  const { run, sent } = await doChore(home, {
    routes: { "/": form("Tili", fields, "{ who: who.value, a: A.value, b: B.value, c: C.value }") },
    rows: USERS.map(({ Nimi, Vanha, Uusi }) => ({ Uusi, Nimi, Vanha })),
    async demonstrate(page) {
      const { Nimi, Vanha, Uusi } = USERS[0];
      await fill(page, { Nimi, "Tunnus A": Vanha, "Tunnus B": Uusi, "Tunnus C": Uusi });
      await save(page);
    },
  });
  expect(statuses(run)).toEqual(["skipped", "done", "done"]);
  expect(sent).toEqual(USERS.map(({ Nimi, Vanha, Uusi }) => ({ who: Nimi, a: Vanha, b: Uusi, c: Uusi })));
  const secrets = USERS.flatMap(({ Vanha, Uusi }) => [Vanha, Uusi]);
  await expectNowhere(home, secrets, await model.requests());
});

for (const [how, code] of Object.entries({
  "changes the field": `pw.type = "text"`,
  "replaces the field": `pw.outerHTML = '<input id="pw">'`,
})) {
  test(`a column stays secret when a toggle ${how} before it is typed`, async ({ home }) => {
    const fields = `${field("Nimi", "who")}${field("Salasana", "pw", MASKED)}<button id="eye">Näytä</button>`;
    const { run, sent } = await doChore(home, {
      routes: {
        "/": form("Tili", fields, "{ who: who.value, x: pw.value }", `eye.onclick = () => { ${code} };`),
      },
      rows: USERS.map(({ Nimi, Uusi }) => ({ Nimi, Uusi })),
      async demonstrate(page) {
        await fill(page, { Nimi: USERS[0].Nimi });
        await press(page, "Näytä");
        await fill(page, { Salasana: USERS[0].Uusi });
        await save(page);
      },
    });
    expect(statuses(run)).toEqual(["skipped", "done", "done"]);
    expect(sent).toEqual(USERS.map(({ Nimi, Uusi }) => ({ who: Nimi, x: Uusi })));
    await expectNowhere(
      home,
      USERS.map(({ Uusi }) => Uusi),
    );
  });
}

test("a column that an ordinary field gets too is typed into both", async ({ home }) => {
  const numbers = ["HN-771204", "HN-882315"];
  const { run, sent } = await doChore(home, {
    routes: {
      "/": form("Tili", field("Numero", "no") + field("Salasana", "pw", MASKED), "[no.value, pw.value]"),
    },
    rows: numbers.map((Numero) => ({ Numero })),
    async demonstrate(page) {
      await fill(page, { Numero: numbers[0], Salasana: numbers[0] });
      await save(page);
    },
  });
  expect(statuses(run)).toEqual(["skipped", "done"]);
  expect(sent).toEqual(numbers.map((number) => [number, number]));
  await expectNowhere(home, numbers);
});

for (const [label, token, variable] of [
  ["Avain", "9XkQ2mVb7LsT4wZe8RcN", "MIMIC_SECRET_AVAIN"],
  ["Токен доступа", "orchard-lantern-quiet", "MIMIC_SECRET_TOKEN"],
]) {
  test(`a token typed in clear into "${label}" becomes a secret`, async ({ home }) => {
    const fields = `${field("Nimi", "who")}${field(label, "k")}<p id="echo" style="height: 2em"></p>`;
    const code = `k.onchange = () => { echo.textContent = "Uusi: " + k.value; };`;
    const rows = USERS.map(({ Nimi }) => ({ Nimi }));
    const stored: unknown[] = [];
    const { run } = await doChore(home, {
      routes: { "/": form("Tili", fields, "{ who: who.value, k: k.value }", code) },
      rows,
      async demonstrate(page) {
        await fill(page, { Nimi: rows[0].Nimi, [label]: token });
        await save(page);
      },
      change(site) {
        site.routes["POST /save"] = (_, body, response) => {
          stored.push(JSON.parse(body));
          response.setHeader("content-type", "application/json").end('{"ok":true}');
        };
      },
    });
    expect(statuses(run)[1]).toContain(variable);
    expect(stored).toEqual([]);

    home.env[variable] = token;
    expect(statuses(await home.run("Chore", "--rows", home.rig.sheet(rows)))).toEqual([
      "skipped",
      "done",
      "done",
    ]);
    expect(stored).toEqual(rows.slice(1).map(({ Nimi }) => ({ who: Nimi, k: token })));
    await expectNowhere(home, [token]);
  });
}

test("account numbers are known by their check digits or by their field's label", async ({ home, model }) => {
  home.useModel(model);
  const rows = [
    { Nimi: "Aino", Tili: "FI21 1234 5600 0007 85", Muu: "5320130077" },
    { Nimi: "Eero", Tili: "NL91ABNA0417164300", Muu: "6431240188" },
  ];
  const fields = field("Nimi", "who") + field("Saaja", "a") + field("Kontonummer", "b");
  const { run, sent } = await doChore(home, {
    routes: { "/": form("Tili", fields, "{ who: who.value, a: a.value, b: b.value }") },
    rows,
    async demonstrate(page) {
      await fill(page, { Nimi: rows[0].Nimi, Saaja: rows[0].Tili, Kontonummer: rows[0].Muu });
      await save(page);
    },
  });
  expect(statuses(run)).toEqual(["skipped", "done"]);
  expect(sent).toEqual(rows.map(({ Nimi, Tili, Muu }) => ({ who: Nimi, a: Tili, b: Muu })));
  const secrets = rows.flatMap(({ Tili, Muu }) => [Tili, Muu]);
  await expectNowhere(home, secrets, await model.requests());
});

test("a form with a password that posts another record's id never leaves", async ({ home, rig }) => {
  let idOf = (own: number) => own;
  const entries = USERS.map(({ Nimi }, row) => `<tr><td>${Nimi}<td><a href="/users/${101 + row}">Edit</a>`);
  const site = await serveSite(rig, {
    "/": html("Users", `<table><thead><tr><th>Nimi<th></thead><tbody>${entries.join("")}</table>`),
    "/users/*": (request, _, response) => {
      const id = Number(request.url?.split("/")[2]);
      const fields = `{ id: ${idOf(id)}, password: pw.value }`;
      response.end(form(USERS[id - 101].Nimi, field("New password", "pw", MASKED), fields));
    },
  });
  const rows = USERS.map(({ Nimi, Uusi }) => ({ Nimi, Uusi }));
  await (await home.startBrowser()).visit(async ({ page }) => {
    await page.goto(site.url);
    await home.teach("Reset", rig.sheet(rows), async () => {
      await page.getByRole("link").first().click();
      await fill(page, { "New password": rows[0].Uusi });
      await save(page);
    });
  });
  expect(statuses(await home.run("Reset", "--rows", rig.sheet([rows[1]])))).toEqual(["done"]);

  idOf = () => 101;
  expect(outcomes(await home.run("Reset", "--rows", rig.sheet([rows[2]])))).toEqual([
    "halted guard_mismatch",
  ]);
  expect(site.writes.map((write) => write.fields)).toEqual([
    { id: 101, password: rows[0].Uusi },
    { id: 102, password: rows[1].Uusi },
  ]);
});
