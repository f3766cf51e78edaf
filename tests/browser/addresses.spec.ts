// Rows that say where their record is, by its address or by the id in it.

import { expect, test } from "../rig/fixtures.ts";
import { statuses } from "../rig/home.ts";
import { type } from "../rig/person.ts";
import type { Rig } from "../rig/rig.ts";
import { type Routes, serveSite } from "../rig/site.ts";

/** Ticket 9 has been merged into ticket 8, and redirects there. */
function serveTickets(rig: Rig) {
  const routes: Routes = {
    "/tickets/9": (_, __, response) => response.writeHead(302, { location: "/tickets/8" }).end(),
  };
  for (const id of [6, 7, 8]) {
    routes[`/tickets/${id}`] = `<h1>Ticket</h1><form method="post" action="/tickets/${id}/reply">
      <label>Reply <input name="reply"></label><button>Send</button></form>`;
    routes[`POST /tickets/${id}/reply`] = `<p role="status">Reply sent</p>`;
  }
  return serveSite(rig, routes);
}

for (const column of ["Id", "Link"]) {
  test(`each row opens its own ticket by ${column}, and never one that it is redirected to`, async ({
    rig,
    home,
  }) => {
    const site = await serveTickets(rig);
    const cell = (id: number) => (column === "Id" ? String(id) : `${site.url}/tickets/${id}`);
    const sheet = rig.sheet(
      [6, 7, 9].map((id) => ({ [column]: cell(id), Reply: `Answer ${"abcd"[id - 6]}` })),
    );
    await (await home.startBrowser()).visit(({ page }) =>
      home.teach("Reply", sheet, async () => {
        await page.goto(`${site.url}/tickets/6`);
        await type(page.getByLabel("Reply"), "Answer a");
        await page.getByRole("button").click();
        await page.getByText("Reply sent").waitFor();
      }),
    );

    expect(statuses(await home.run("Reply", "--rows", sheet))).toEqual([
      "skipped",
      "done",
      expect.stringMatching(/^halted record_mismatch/),
    ]);
    expect(site.writes.map(({ path, fields }) => [path, fields.reply])).toEqual([
      ["/tickets/6/reply", "Answer a"],
      ["/tickets/7/reply", "Answer b"],
    ]);
  });
}
