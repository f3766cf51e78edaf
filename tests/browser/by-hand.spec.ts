// A person who is asked to sign in may go on to save the row.

import { expect, test } from "../rig/fixtures.ts";
import { type } from "../rig/person.ts";
import { serveSite } from "../rig/site.ts";

const SERIALS = ["3f9c1e7ab04d58c2966e1f0a7b3d4c85e2a19f60", "b81d44f0c9e27a6351fd08be74c3a9025e6d17cf"];

test("a save whose values are hidden beside a password isn't taken for the sign-in, and made again", async ({
  home,
  rig,
}) => {
  const stored: string[] = [];
  let [isSignedIn, isFilled] = [true, false];
  const form = (field: string, button: string) =>
    `<!doctype html><form method="post">${field}<button>${button}</button></form>`;
  const password = (value = "") =>
    `<label>Password <input type="password" name="pw" value="${value}"></label>`;
  const site = await serveSite(rig, {
    "/": (_request, _body, response) =>
      response.end(
        isSignedIn
          ? form('<label>Serial <input name="serial"></label>', "Save") +
              (isFilled ? password("sesame-91") : "")
          : form(password(), "Sign in"),
      ),
    "POST /": (_request, body, response) => {
      const serial = new URLSearchParams(body).get("serial");
      isSignedIn = true;
      if (!serial) return response.writeHead(303, { location: "/" }).end();
      stored.push(serial);
      response.end('<!doctype html><p role="status">Saved</p>');
    },
  });
  const sheet = rig.sheet(SERIALS.map((Serial) => ({ Serial })));
  const { page } = await (await home.startBrowser()).person();
  const save = async (serial: string) => {
    await type(page.getByLabel("Serial"), serial);
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByText("Saved").waitFor();
  };
  await page.goto(site.url);
  await home.teach("Serials", sheet, () => save(SERIALS[0]));

  [isSignedIn, isFilled] = [false, true];
  const { program, asked } = home.attend("Serials", "--rows", sheet, "--attended");
  expect(await asked()).toMatchObject({ cause: "sign_in" });
  await type(page.getByLabel("Password"), "sesame-91");
  await page.getByRole("button", { name: "Sign in" }).click();
  await save(SERIALS[1]);
  expect(await program.printed(({ event, row }) => event === "row" && row === 2)).toMatchObject({
    status: "uncertain",
  });
  expect(stored).toEqual(SERIALS);
});
