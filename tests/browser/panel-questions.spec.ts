// What the panel does when one demonstration isn't enough, judged by what the site is sent.

import { field, form, save, select } from "../constructs/pages.ts";
import { expect, test } from "../rig/fixtures.ts";
import { inspect, narrow } from "../rig/looks.ts";
import { choose, type } from "../rig/person.ts";
import { rowsOf } from "../rig/rows.ts";
import { serveSite } from "../rig/site.ts";

const COUNTRIES = ["Austria", "Belgium", "Denmark", "France", "Germany", "Italy", "Spain"];
const PAGE = form(
  "New delivery",
  field("Item", "item") +
    field("Quantity", "count") +
    select("Country", "land", COUNTRIES) +
    field("Label", "tag"),
  "{ item: item.value, count: count.value, land: land.selectedOptions[0].text, tag: tag.value }",
);

test("after teaching it asks, rehearses the most different row and says Ready", async ({ home, rig }) => {
  const site = await serveSite(rig, { "/": PAGE });
  const columns = ["Item", "Ordered", "Received", "Country"];
  const rows = rowsOf(
    columns,
    ["Bolts", "40", "40", "DE"],
    ["Nuts", "9", "8", "DE"],
    ["Wing nuts (M8)", "90", "25", "FR"],
  );
  const { page, panel } = await (await home.startBrowser()).person({ panel: true });
  await narrow(panel);
  await page.goto(site.url);
  await panel.record(rig.sheet(rows));
  await type(page.getByLabel("Item"), "Bolts");
  await type(page.getByLabel("Quantity"), "40");
  await choose(page.getByLabel("Country"), "Germany");
  await type(page.getByLabel("Label"), "X");
  await save(page);
  await panel.save("Deliveries");

  const questions = panel.region("Questions");
  await expect(questions).toContainText("Line 4 gets “25”");
  await inspect(panel, "questions");
  await questions.getByRole("button", { name: "The column Received" }).click();
  await expect(questions.getByRole("group")).toHaveCount(1);
  await questions.getByLabel("On the site it is").selectOption("France");
  await panel.button("Answer").click();
  await expect(
    panel.page.getByText("Mimic rehearsed row 4 (Wing nuts (M8)), which differs most"),
  ).toBeVisible();
  await expect(panel.steps.nth(2)).toContainText("the site's word for Country");
  await inspect(panel, "ready");
  expect([site.writes.length, await home.json("runs")]).toEqual([1, []]);

  await panel.button("Change step 4").click();
  await panel.page.getByRole("combobox", { name: "Where the value" }).selectOption("The column Item");
  await panel.page.getByRole("combobox", { name: "Which part" }).selectOption("the first 3 letters of Item");
  await inspect(panel, "part-of-a-cell");
  await panel.button("Apply").click();
  await expect(panel.steps.nth(3)).toContainText("the first 3 letters of Item");

  await panel.setUp(rig.sheet([...rows, { Item: "Pins", Ordered: "5", Received: "4", Country: "IT" }]));
  await expect(questions).toContainText("The sheet has “IT” for Country");
  await panel.button("Run").click();
  await panel.finished();
  await inspect(panel, "run-with-question");
  await questions.getByLabel("On the site it is").selectOption("Italy");
  await panel.button("Answer").click();
  await expect(questions).toBeHidden();
  await panel.button("Retry all").click();
  await expect
    .poll(() => site.writes.map(({ fields }) => Object.values(fields).join()))
    .toEqual([
      "Bolts,40,Germany,X",
      "Nuts,8,Germany,Nut",
      "Wing nuts (M8),25,France,Win",
      "Pins,4,Italy,Pin",
    ]);
});

test("a row that won't run is shown by hand, counts as done, and teaches the rest", async ({ home, rig }) => {
  const site = await serveSite(rig, { "/": PAGE });
  const rows = rowsOf(
    ["Item", "Country"],
    ["Bolts", "Germany"],
    ["Wing nuts", "España"],
    ["Pins", "España"],
    ["Rods", "Italy"],
  );
  const { page, panel } = await (await home.startBrowser()).person({ panel: true });
  const enter = async (item: string, country: string) => {
    await type(page.getByLabel("Item"), item);
    await choose(page.getByLabel("Country"), country);
    await save(page);
  };
  await narrow(panel);
  await page.goto(site.url);
  await panel.record(rig.sheet(rows));
  await enter("Bolts", "Germany");
  await panel.save("Deliveries");
  await expect(
    panel.page.getByText("Mimic rehearsed row 3 (Wing nuts) and couldn't finish it"),
  ).toBeVisible();
  await inspect(panel, "not-ready");

  await panel.button("Show Mimic this row").click();
  await expect(panel.title).toHaveText("Recording a row");
  await expect(panel.region("Sheet")).toContainText("Wing nuts");
  await enter("Wing nuts", "Spain");
  await panel.button("Save").click();
  await expect(panel.page.getByText("Ready", { exact: true })).toBeVisible();
  await panel.setUp(rig.sheet(rows));
  await panel.button("Run").click();
  await panel.finished();
  expect(site.writes.map(({ fields }) => `${fields.item} ${fields.land}`)).toEqual([
    "Bolts Germany",
    "Wing nuts Spain",
    "Pins Spain",
    "Rods Italy",
  ]);
});

test("further demonstrations add a step for a filled cell and a second way, and a part of a cell is picked", async ({
  home,
  rig,
}) => {
  const fields = field("Item", "item") + field("Card", "card") + field("Courier", "courier");
  const site = await serveSite(rig, {
    "/": form("New parcel", fields, "{ item: item.value, card: card.value, courier: courier.value }"),
  });
  const rows = rowsOf(
    ["Item", "Greeting", "Speed"],
    ["Bolts", "", "Slow"],
    ["Rivets", "With love", "Slow"],
    ["Nuts", "Enjoy", "Slow"],
    ["Pins", "", "Slow"],
    ["Rods", "", "Fast"],
    ["Tins", "", "Fast"],
    ["Caps", "Cheers", "Slow"],
  );
  const sheet = rig.sheet(rows);
  const { page, panel } = await (await home.startBrowser()).person({ panel: true });
  const show = async (values: Record<string, string>, ...flags: string[]) => {
    await page.goto(site.url);
    await home.mimic("record", "start");
    for (const [label, text] of Object.entries(values)) await type(page.getByLabel(label), text);
    await save(page);
    await home.mimic("record", "stop", "Parcels", "--rows", sheet, ...flags);
  };
  await show({ Item: "Bolts" });
  await show({ Item: "Rivets", Card: "With love" }, "--another");
  await home.run("Parcels", "--rows", rig.sheet(rows.slice(0, 4)));
  await show({ Item: "Rods", Courier: "Overnight" }, "--another");

  await narrow(panel);
  await panel.open("Parcels");
  await panel.region("Questions").getByRole("button", { name: "Speed" }).click();
  await expect(panel.region("Questions")).toBeHidden();
  await panel.button("Change step 1").click();
  await panel.page.getByRole("combobox", { name: "Which part" }).selectOption("Item in capitals");

  await inspect(panel, "value-picker");
  await panel.button("Apply").click();
  await expect(panel.steps.first()).toContainText("Item in capitals");
  await home.run("Parcels", "--rows", sheet);
  expect(site.writes.map(({ fields }) => Object.values(fields).join())).toEqual([
    "Bolts,,",
    "Rivets,With love,",
    "Nuts,Enjoy,",
    "Pins,,",
    "Rods,,Overnight",
    "TINS,,Overnight",
    "CAPS,Cheers,",
  ]);
});
