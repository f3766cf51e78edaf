// The cost race, and the measurement of discovery. The model's answers and its token counts are scripted.

import { outreach, script } from "../rig/agent.ts";
import { expect, test } from "../rig/fixtures.ts";
import { MESSAGE_LEADS, teachMessaging } from "../rig/lesson.ts";

type Meter = { lane: string; state: string; delivered: number; tokens: number };
type Standings = { event: string; url: string; lanes: Meter[] };

test(
  "the lanes race from version 1, and Send is renamed on the way",
  { tag: "@long" },
  async ({ home, sandbox, model }, info) => {
    test.slow();
    const browser = await home.startBrowser();
    await teachMessaging(browser, sandbox);
    const race = (...flags: string[]) =>
      home.spawn(
        "race",
        MESSAGE_LEADS,
        "--rows",
        sandbox.sheet(sandbox.leads.slice(0, 4)),
        "--headless",
        "--json",
        ...flags,
      );

    const keyless = race();
    const { url } = await keyless.printed<Standings>(({ event }) => event === "start");
    await browser.visit(async ({ page }) => {
      await page.goto(url);
      await page.getByRole("button", { name: "Rename Send" }).click();
      await expect(page.getByText("needs an API key")).toBeVisible();
      await expect(page.getByText("4 of 4")).toBeVisible({ timeout: 90_000 });
      await page.screenshot({ path: `${process.env.MIMIC_TEST_SHOTS ?? info.outputDir}/race.png` });
    });
    expect((await keyless.printed<Standings>(({ event }) => event === "summary")).lanes).toMatchObject([
      { state: "needs_key" },
      { delivered: 4, wrong: 0, heals: 1, tokens: 0 },
      { delivered: 0, wrong: 0 },
    ]);
    expect(await keyless.exited).toBe(0);

    await script(model, outreach);
    home.useModel(model);
    const whole = race("--rename-after", "1");
    const [agent, mimic, brittle] = (await whole.printed<Standings>(({ event }) => event === "summary"))
      .lanes;
    expect(await whole.exited).toBe(0);
    expect([agent, mimic]).toMatchObject([
      { delivered: 4, wrong: 0 },
      { delivered: 4, wrong: 0, heals: 1, tokens: 0 },
    ]);
    expect(brittle.delivered).toBe(1);
    const calls = await home.json<{ input_tokens: number; output_tokens: number }[]>("spending");
    expect(calls).toHaveLength((await model.requests()).length);
    expect(agent.tokens).toBe(calls.reduce((sum, call) => sum + call.input_tokens + call.output_tokens, 0));
    expect(await home.history(MESSAGE_LEADS)).toHaveLength(1);
    expect(await sandbox.writes()).toHaveLength(1);
  },
);

test("a model's discoveries are measured by what the site stores", { tag: "@long" }, async ({
  home,
  model,
}) => {
  test.slow();
  await script(model, outreach);
  home.useModel(model);
  const { counts } = await home.json<{ counts: object }>("eval", "discover");
  // This script knows no cookie banner, menu or other label.
  expect(counts).toEqual({ right: 4, rightly_stopped: 3, missed: 3, wrong: 0 });
});
