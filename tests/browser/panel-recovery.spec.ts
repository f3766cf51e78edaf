// Putting a run right in the panel alone, judged by what the site has stored.

import { readFileSync } from "node:fs";
import { SECOND, THIRD } from "../faults/customers.ts";
import { expect, test } from "../rig/fixtures.ts";
import { freePort } from "../rig/free-port.ts";
import { inspect } from "../rig/looks.ts";
import { Panel } from "../rig/panel.ts";
import { Shop } from "../rig/shop.ts";

const FIRST_WRITE = "Ada K-1001 10";
const GOOD = [
  [SECOND, "20"],
  [THIRD, "30"],
];

async function run(panel: Panel, sheet: string): Promise<void> {
  await panel.setUp(sheet);
  await panel.button("Run").click();
}

test("bad cells are corrected in the grid and retried one by one, and the person's file stays as it is", async ({
  home,
}) => {
  const { shop, sheet, panel, page } = await Shop.teach(home, ["K1002", "20"], [THIRD, "0"]);
  const own = readFileSync(sheet, "utf8");
  await run(panel, sheet);
  await panel.finished();
  await expect(panel.rows).toHaveText([/^2Skipped/, /^3Not doneK1002/, /^4Not done.*above zero/]);
  await panel.field("Only rows that need me").check();
  await expect(panel.rows).toHaveCount(2);
  await expect(panel.selected).toContainText(/Row 3.*couldn't find.*Nothing was saved/);
  await inspect(panel, "grid");

  await test.step("with the row's one button", async () => {
    await panel.button("Correct Code").click();
    await panel.page.keyboard.type(SECOND);
    await inspect(panel, "grid-editing");
    await panel.page.keyboard.press("Enter");
    await expect(panel.selected).toContainText(/hasn't been tried since.*still has “K1002”/);
    await expect(panel.selected).not.toContainText("couldn't find");
    await inspect(panel, "grid-corrected");
    await panel.button("Try this row again").click();
    await expect(panel.progress).toContainText("1 row needs you");
    await panel.finished();
    expect(shop.writes).toEqual([FIRST_WRITE, "Ada K-1002 20"]);
  });

  await test.step("with the keyboard, in a full tab", async () => {
    const [opened] = await Promise.all([
      page.context().waitForEvent("page"),
      panel.button("Open the sheet in a tab").click(),
    ]);
    const tab = new Panel(opened);
    await expect(tab.selected).toContainText(/Row 4.*didn't accept/);
    await inspect(tab, "grid-in-tab");
    await opened.getByRole("grid").focus();
    for (const key of ["ArrowRight", "ArrowRight", "Enter", "3", "0", "Enter"])
      await opened.keyboard.press(key);
    await expect(tab.row(4)).toContainText("Corrected");
    await tab.button("Try this row again").press("Enter");
    await expect(tab.progress).toContainText("Finished");
    await opened.close();
  });

  const all = [FIRST_WRITE, "Ada K-1002 20", "Ada K-1003 30"];
  expect(shop.writes).toEqual(all);
  expect(await panel.download("As CSV")).toMatch(
    /,corrected\r\n.*K-1002,20,done.*Code was ""K1002"".*K-1003,30,done.*Price was ""0""/s,
  );
  expect(readFileSync(sheet, "utf8")).toBe(own);
  expect((await home.run("Prices", "--rows", sheet)).summary.skipped).toBe(3);
  expect(shop.writes).toEqual(all);
});

test("a run that a restart cut off shows on the toolbar and is finished, and a deleted workflow is restored", async ({
  home,
}) => {
  const { shop, sheet, panel, browser } = await Shop.teach(home, ...GOOD);
  await panel.setUp(sheet);
  await panel.field("Seconds between rows").fill("600");
  await panel.button("Run").click();
  await expect(panel.row(3)).toContainText("Done");
  await browser.stop();

  const again = (await (await home.startBrowser()).person({ panel: true })).panel;
  await again.page.setViewportSize({ width: 320, height: 760 });
  await expect.poll(() => again.badge()).toBe("!");
  await expect(again.region("Unfinished run of Prices")).toContainText("1 row left");
  await inspect(again, "unfinished");
  await again.open("Prices");
  await again.button("Delete the workflow").click();
  await expect.poll(() => again.badge()).toBe("");
  await again.page.reload();
  await again.unfold("Deleted workflows");
  await inspect(again, "deleted");
  await again.button("Restore Prices").click();
  await again.open("Prices");
  await again.button("Finish it").click();
  await expect(again.progress).toContainText("Finished");
  await expect.poll(() => again.badge()).toBe("");
  expect(shop.writes).toEqual([FIRST_WRITE, "Ada K-1002 20", "Ada K-1003 30"]);
});

for (const isPublic of [false, true]) {
  test(`a save that is forbidden hands the tab over, where pages ${isPublic ? "still open" : "lead to sign-in"}`, async ({
    home,
  }) => {
    const { shop, sheet, panel, signIn } = await Shop.teach(home, ...GOOD);
    Object.assign(shop, { isPublic, lastWrite: 2 });
    await run(panel, sheet);
    await expect(panel.region("Question")).toContainText(/sign in/i);
    await inspect(panel, `signed-out-${isPublic}`);
    await signIn("Ada Lovelace");
    if (isPublic) await panel.button("Go on").click();
    await expect(panel.progress).toContainText("Finished");
    await expect(panel.page.getByRole("main")).not.toContainText(/sign in/i);
    expect(shop.writes).toEqual([FIRST_WRITE, "Ada K-1002 20", "Ada K-1003 30"]);
  });
}

test("when somebody else signs in during a handover, nothing is saved until the account is right", async ({
  home,
}) => {
  const { shop, sheet, panel, signIn } = await Shop.teach(home, ...GOOD);
  shop.user = undefined;
  await run(panel, sheet);
  await expect(panel.region("Question")).toContainText(/sign in/i);
  await signIn("Grace Hopper");
  await expect(panel.region("Question")).toContainText(/"Ada Lovelace".*"Grace Hopper"/);
  await inspect(panel, "other-account");
  await panel.button("Stop the run").click();
  await panel.finished();
  expect(shop.writes).toEqual([FIRST_WRITE]);

  await panel.button("Finish it").click();
  await expect(panel.region("Question")).toContainText("Grace Hopper");
  await signIn("Ada Lovelace");
  await panel.button("I have switched accounts").click();
  await expect(panel.progress).toContainText("Finished");
  expect(shop.writes).toEqual([FIRST_WRITE, "Ada K-1002 20", "Ada K-1003 30"]);
});

test("after a sign-in on a site that names nobody, nothing is saved until the person has vouched for it", async ({
  home,
}) => {
  const { shop, sheet, panel, signIn } = await Shop.teach(home, ...GOOD);
  Object.assign(shop, { showsUser: false, lastWrite: 2 });
  await run(panel, sheet);
  await expect(panel.region("Question")).toContainText(/sign in/i);
  await signIn("Grace Hopper");
  await expect(panel.region("Question")).toContainText("can't tell from this site who is signed in");
  await inspect(panel, "unknown-account");
  expect(shop.writes).toEqual([FIRST_WRITE, "Ada K-1002 20"]);
  await signIn("Ada Lovelace");
  await panel.button("I have switched accounts").click();
  await expect(panel.progress).toContainText("Finished");
  expect(shop.writes).toEqual([FIRST_WRITE, "Ada K-1002 20", "Ada K-1003 30"]);
});

test("a repair whose save was stopped isn't shown as one", async ({ home }) => {
  const { shop, sheet, panel } = await Shop.teach(home, ...GOOD);
  const usual = shop.form;
  shop.form = (price) =>
    usual(price).replace(">Save<", ">Save changes<").replace("location.pathname", "'/archive'");
  const { heals, rows } = await home.run("Prices", "--rows", sheet);
  expect([heals.length > 0, rows[1].reason]).toEqual([true, "guard_mismatch"]);
  await expect(panel.selected).toContainText("Nothing was saved");
  await expect(panel.page.getByRole("main")).not.toContainText(/% sure|Repaired/);
  await inspect(panel, "blocked-repair");
  expect(shop.writes).toEqual([FIRST_WRITE]);
});

test("the model's key is set, tested, replaced and removed, and never comes back", async ({
  home,
  model,
}) => {
  const [WRONG, RIGHT] = ["sk-ant-scripted-wrong-5521", "sk-ant-scripted-right-8843"];
  home.env.ANTHROPIC_BASE_URL = model.url;
  const { panel } = await (await home.startBrowser()).person({ panel: true });
  await panel.page.setViewportSize({ width: 320, height: 760 });
  const section = panel.region("Model key");
  const enter = async (key: string) => {
    await panel.field("Paste the key").fill(key);
    await panel.button("Save and test").click();
  };
  await panel.button("Settings").click();
  await model.queue({ status: 401 }, { json: { ok: true } }, { status: 402 });
  await panel.button("Add a key").click();
  await enter(WRONG);
  await expect(section).toContainText("didn't accept that key");
  await section.scrollIntoViewIfNeeded();
  await inspect(panel, "wrong-key");
  await enter(RIGHT);
  await expect(section).toContainText(/A key is saved.*The key works/);
  await panel.button("Test it").click();
  await expect(section).toContainText("no credit left");
  expect((await model.requests()).map(({ key, valid }) => [key, valid])).toEqual(
    [WRONG, RIGHT, RIGHT].map((key) => [key, true]),
  );
  expect([WRONG, RIGHT].map((key) => home.filesHolding(key).length)).toEqual([0, 1]);
  const held = await panel.page.evaluate(async () =>
    JSON.stringify([
      await chrome.storage.local.get(),
      await chrome.storage.session.get(),
      localStorage,
      document.body.innerHTML,
    ]),
  );
  expect(held).not.toContain(RIGHT);

  await panel.page.getByLabel("Cap per month").fill("0");
  await panel.button("Save").click();
  await expect(section).not.toContainText("no credit left");
  await panel.button("Test it").click();
  await expect(section).toContainText("monthly cap is spent");
  await panel.button("Remove it").click();
  await expect(section).toContainText("No key is saved");
  expect(home.filesHolding(RIGHT)).toEqual([]);

  await panel.page.getByLabel("Cap per month").fill("5");
  await panel.unfold("Use another model");
  await panel.field("OpenAI-compatible address").fill(`http://127.0.0.1:${await freePort()}`);
  await panel.button("Save").click();
  await panel.button("Add a key").click();
  await enter(RIGHT);
  await expect(section).toContainText("couldn't reach the service");
});
