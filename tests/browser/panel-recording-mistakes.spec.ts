// Putting a recording right without starting over, judged by what the site is sent afterwards.

import type { Page } from "@playwright/test";
import { Hands } from "../faults/hands.ts";
import {
  attribute,
  emptyInputs,
  inputs,
  layout,
  maskedInput,
  postedForm,
  say,
  scriptedForm,
  status,
} from "../faults/html.ts";
import { json, redirect, serve } from "../faults/site.ts";
import { ENGLISH } from "../faults/wording.ts";
import { expect, test } from "../rig/fixtures.ts";
import type { Home } from "../rig/home.ts";
import { inspect, narrow } from "../rig/looks.ts";
import { rowsOf } from "../rig/rows.ts";

const ROWS = rowsOf(["Name", "Town"], ["Ann Lee", "Oslo"], ["Bob Ray", "Rome"], ["Cy Young", "Bern"]);
const DRAFT = attribute(`post("/draft", values()).then(() => { ${say("Draft kept")} })`);
const FORM = scriptedForm(
  ENGLISH,
  `${emptyInputs("Name", "Town", "Note")}<button type="button" onclick=${DRAFT}>Keep draft</button>`,
);

async function teach(home: Home, demonstrate: (hands: Hands) => Promise<unknown>) {
  const stored: string[] = [];
  const url = await serve(
    home.rig,
    {
      answer: ({ path, fields }) =>
        fields ? json(stored.push(`${path} ${Object.values(fields)}`) && {}) : FORM,
    },
    (html) => layout(ENGLISH, html),
  );
  const { page, panel } = await (await home.startBrowser()).person({ panel: true });
  const [hands, sheet] = [new Hands(page), home.rig.sheet(ROWS)];
  await narrow(panel);
  await page.goto(url);
  await panel.record(sheet);
  await demonstrate(hands);
  await panel.save("Guests");
  const record = async (title: string, act: (page: Page) => Promise<unknown>) => {
    await expect(panel.title).toHaveText(title);
    await act(page);
    await panel.button("Save").click();
    await expect(panel.button("Set up a run")).toBeVisible();
  };
  const run = async () => {
    await panel.setUp(sheet);
    await panel.button("Run").click();
  };
  return { stored, panel, hands, record, run };
}

test("a forgotten field is added, and then the forgotten save", async ({ home }) => {
  const { stored, panel, hands, record, run } = await teach(home, (hands) => hands.fill({ Name: "Ann Lee" }));
  const warning = panel.page.getByText(`didn't press "Save" on the site`);
  await expect(warning).toBeVisible();
  await panel.button("Add a missing step").click();
  await inspect(panel, "add-step");
  await panel.button("Record it").click();
  await record("Recording a missing step", () => hands.fill({ Town: "Oslo" }));
  await expect(panel.steps).toHaveText([/Type Name into Name/, /Type Town into Town/]);

  await panel.button("Add a missing step").click();
  await panel.button("Record it").click();
  await record("Recording a missing step", async () => {
    await inspect(panel, "recording-step");
    await hands.submit({ Name: "Ann Lee", Town: "Oslo" }, "Save");
  });
  await expect(panel.steps).toHaveText([/into Name$/, /into Town$/, /Save.*Changes the site/]);
  await expect(warning).toBeHidden();
  await run();
  await panel.finished();
  expect(stored).toEqual(["/ Ann Lee,Oslo,", "/ Bob Ray,Rome,", "/ Cy Young,Bern,"]);
});

test("the step that saves is recorded again and marked as paying, and the other steps keep their edits", async ({
  home,
}) => {
  const { stored, panel, hands, record, run } = await teach(home, (hands) =>
    hands.submit({ Name: "Ann Lee", Note: "Helo" }, "Keep draft"),
  );
  await panel.button("Change step 2").click();
  await panel.page.getByRole("textbox", { name: "Text" }).fill("Hello");
  await panel.button("Apply").click();

  await panel.button("Change step 3").click();
  await panel.button("Delete the step").click();
  await expect(panel.page.getByText("the task will save nothing")).toBeVisible();
  await inspect(panel, "delete-save");
  await panel.button("Record it again").click();
  await record("Recording one step", () => hands.submit({ Name: "Bob Ray", Note: "Hi" }, "Save"));
  await expect(panel.steps).toHaveText([/Name/, /"Hello"/, /Press Save.*Changes the site/]);

  await panel.button("Change step 3").click();
  await panel.page.getByLabel("What it does on the site").selectOption("It pays or moves money");
  await expect(panel.page.getByText("asks for your approval before it pays")).toBeVisible();
  await panel.button("Apply").click();
  await expect(panel.steps.last()).toContainText("Pays, with your approval");
  await run();
  await expect(panel.button("Approve this row")).toBeVisible();
  expect(stored).toHaveLength(2);
  await panel.button("Approve it for every row").click();
  await panel.finished();
  expect(stored.slice(1)).toEqual(["/ Bob Ray,,Hi", "/ Cy Young,,Hello"]);
});

test("the steps' pictures go when a column is marked as private, and are then masked", async ({ home }) => {
  const { panel } = await teach(home, async (hands) => {
    await hands.fill({ Name: "Ann Lee" });
    await hands.field("Name").press("Enter");
    await hands.see(hands.page.getByText(ENGLISH.saved));
  });
  // The field holds the row's name by the time Enter is pressed in it.
  const blackShare = () =>
    panel.steps
      .last()
      .getByRole("img")
      .evaluate(async (image: HTMLImageElement) => {
        await image.decode();
        const { naturalWidth: width, naturalHeight: height } = image;
        const pen = new OffscreenCanvas(width, height).getContext("2d");
        pen.drawImage(image, 0, 0);
        return (
          pen.getImageData(0, 0, width, height).data.filter((value, at) => at % 4 === 0 && value < 20)
            .length /
          (width * height)
        );
      });
  expect(await blackShare()).toBeLessThan(0.1);
  await panel.button("Say what Name holds").click();
  await panel.page.getByLabel("Private").check();
  await panel.button("Apply").click();
  await expect(panel.steps.getByRole("img")).toHaveCount(0);
  await panel.button("Rehearse the changed steps").click();
  expect(await blackShare()).toBeGreaterThan(0.3);
  await inspect(panel, "pictures");
});

test("no row is done while the save is missing, and adding it again asks for a row that isn't stored", async ({
  home,
}) => {
  const { stored, panel, hands, record, run } = await teach(home, (hands) =>
    hands.submit({ Name: "Ann Lee" }, "Save"),
  );
  await panel.button("Change step 2").click();
  await panel.button("Delete the step").click();
  await panel.button("Delete it all the same").click();
  await run();
  await panel.finished();
  await expect(panel.rows).toHaveText([/Skipped/, /Skipped/, /Skipped.*no step saves it/]);

  await panel.button("Back to the workflow").click();
  await panel.button("Add a missing step").click();
  await panel.button("Record it").click();
  await record("Recording a missing step", async () => {
    await expect(panel.page.getByText("Do the task for row 3")).toBeVisible();
    await hands.submit({ Name: "Bob Ray", Town: "Rome" }, "Save");
  });
  await run();
  await panel.finished();
  expect(stored).toEqual(["/ Ann Lee,,", "/ Bob Ray,Rome,", "/ Cy Young,Bern,"]);
  await expect(panel.rows).toHaveText([
    /On the site, enter "Oslo" in "Town"\./,
    /Already done by the demonstration\./,
    /Done/,
  ]);
});

test("someone who saves a finished row again while adding a step is told", async ({ home }) => {
  const { stored, panel, hands, record } = await teach(home, (hands) =>
    hands.submit({ Name: "Ann Lee" }, "Save"),
  );
  await panel.button("Add a missing step").click();
  await panel.button("Record it").click();
  await record("Recording a missing step", () => hands.submit({ Name: "Ann Lee", Town: "Oslo" }, "Save"));
  expect(stored).toEqual(["/ Ann Lee,,", "/ Ann Lee,Oslo,"]);
  await expect(panel.page.getByText("Row 2 was done before, and you have saved it again.")).toBeVisible();
});

test("a mistyped cell, a sign-in and a refusal are put right in an app that posts every form to one address", async ({
  home,
}) => {
  const stored: string[] = [];
  let isSignedIn = true;
  const signInForm = postedForm(
    { ...ENGLISH, save: "Sign in" },
    inputs({ User: "" }) + maskedInput("Password"),
  );
  const refusal = `<p class="error">Ceiling is invalid <span hidden>INSERT INTO guests</span><script>0 + 0</script></p>
    <p class="error">Ceiling</p>`;
  const answer: Parameters<typeof serve>[1]["answer"] = ({ path, fields }) => {
    if (fields?.User) isSignedIn = true;
    if (fields?.User) return redirect(path);
    if (!isSignedIn) return signInForm;
    if (!fields) return postedForm(ENGLISH, emptyInputs("Name", "Ceiling"));
    if (fields.Ceiling === "lots") return postedForm(ENGLISH, refusal + inputs(fields));
    stored.push(`${fields.Name} ${fields.Ceiling}`);
    return status(ENGLISH.saved);
  };
  const url = await serve(home.rig, { answer }, (html) => layout(ENGLISH, html));
  const { page, panel } = await (await home.startBrowser()).person({ panel: true });
  const hands = new Hands(page);
  const sheet = home.rig.sheet(
    rowsOf(["Name", "Limit"], ["Ann Lee", "750"], ["Bob Ray", "820"], ["Cy Young", "lots"]),
  );
  await narrow(panel);
  await page.goto(`${url}/lists/1024`);
  await panel.record(sheet);
  await hands.submit({ Name: "Ann Lee", Ceiling: "570" }, "Save");
  await panel.save("Guests");

  const question = panel.page.getByText("the same record or list as yours");
  await expect(question).toBeVisible();
  await inspect(panel, "same-record");
  // Versions are dated to the second.
  await panel.page.waitForTimeout(1000);
  await panel.button("Change step 2").click();
  await panel.page.getByLabel("Where the value comes from").selectOption("The column Limit");
  await panel.button("Apply").click();
  await expect(question).toBeHidden();
  await panel.page.getByText("Rehearsing another row").waitFor({ state: "hidden" });

  isSignedIn = false;
  await panel.setUp(sheet);
  await panel.button("Run").click();
  await expect(panel.region("Question")).toContainText(/sign in/i);
  await hands.submit({ User: "ada", Password: "open-sesame-9" }, "Sign in");
  await panel.finished();
  expect(stored).toEqual(["Ann Lee 570", "Bob Ray 820"]);
  await expect(panel.rows).toHaveText([
    /Needs a fix.*enter "750" in "Ceiling"\./,
    /Done/,
    /refused it: Ceiling is invalid$/,
  ]);
  await panel.select(4);
  await panel.button("Correct Limit").click();
  await panel.page.keyboard.type("930\n");
  await panel.button("Try this row again").click();
  await expect(panel.row(4)).toContainText("Done");
  await expect(panel.progress).toContainText("1 row needs you");
  await panel.select(2);
  await inspect(panel, "outdated-row");
  await panel.button("I have fixed it on the site").click();
  await expect(panel.progress).toContainText("Finished");
  expect(stored).toEqual(["Ann Lee 570", "Bob Ray 820", "Cy Young 930"]);
});
