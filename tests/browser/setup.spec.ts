// Installing by double-click, into a browser that Mimic didn't start.

import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { expect, test } from "../rig/fixtures.ts";
import { built } from "../rig/program.ts";
import { until } from "../rig/until.ts";

test.skip(process.platform !== "linux", "Elsewhere it would register with the developer's own browsers.");

test("a double-click installs, and its page notices the extension and an outdated one", async ({
  home,
  rig,
}) => {
  const user = rig.folder();
  const profile = join(user, ".config/chromium");
  Object.assign(home.env, { HOME: user, XDG_CONFIG_HOME: join(user, ".config"), BROWSER: "true" });
  const executablePath = process.env.MIMIC_BROWSER;
  await (await chromium.launchPersistentContext(profile, { executablePath })).close();
  const download = join(rig.folder(), "mimic");
  copyFileSync(built("mimic"), download);
  const setup = rig.start(download, [], home.env);
  const address = () => setup.lines.join(" ").match(/http:\/\/127\S+/)?.[0];
  await until("the page", async () => address() !== undefined);
  rmSync(download);

  const viewer = await chromium.launch({ executablePath });
  rig.onClose(() => viewer.close());
  const page = await viewer.newPage();
  const picture = (name: string) =>
    page.screenshot({
      path: join(process.env.MIMIC_TEST_SHOTS ?? test.info().outputPath(), `setup-${name}.png`),
      fullPage: true,
    });
  await page.goto(address() ?? "");
  await expect(page.getByRole("img")).toHaveCount(2);
  await picture("waiting");
  const folder = await page.locator("#waiting code").last().innerText();
  const load = () =>
    rig.start(
      executablePath ?? "chromium",
      [
        "--headless=new",
        "--no-sandbox",
        "--disable-background-networking",
        "--disable-component-update",
        `--user-data-dir=${profile}`,
        `--load-extension=${folder}`,
      ],
      { HOME: user },
    );

  const manifest = join(folder, "manifest.json");
  const current = readFileSync(manifest, "utf8");
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(current), version: "0.0.9" }));
  const outdated = load();
  await expect(page.getByRole("heading", { name: "One step finishes the upgrade" })).toBeVisible();
  await picture("outdated");
  expect((await home.attempt("stop")).stderr).toContain("has version 0.0.9 of Mimic's extension");
  await outdated.stop();

  writeFileSync(manifest, current);
  load();
  await expect(page.getByRole("status")).toHaveText("Mimic is ready.");
  await picture("done");
  expect(await setup.exited).toBe(0);
  expect((await home.attempt("doctor")).stdout).not.toContain("problem");
});
