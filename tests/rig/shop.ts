// A site for the panel's recoveries: customers with a price, behind a sign-in, in one of two accounts.

import { CODES, customerList, customersWith, edit } from "../faults/customers.ts";
import { Hands } from "../faults/hands.ts";
import { inputs, layout, maskedInput, postedForm, say, scriptedForm } from "../faults/html.ts";
import { json, redirect, serve } from "../faults/site.ts";
import { ENGLISH } from "../faults/wording.ts";
import type { Home } from "./home.ts";
import { narrow } from "./looks.ts";
import { rowsOf } from "./rows.ts";

const AFTER = `if (answer.error) note.textContent = answer.error; else ${say(ENGLISH.saved)}`;

export class Shop {
  url = "";
  /** Each as "who code price". */
  readonly writes: string[] = [];
  /** Nobody, once the session has run out. */
  user: string | undefined = "Ada Lovelace";
  /** The session runs out after this many writes. */
  lastWrite = Number.POSITIVE_INFINITY;
  /** Whether its pages open without a session, so that only a save is turned away. */
  isPublic = false;
  /** Whether its header says who is signed in. */
  showsUser = true;
  form = (price: string) => scriptedForm(ENGLISH, inputs({ Price: price }), { after: AFTER });

  /** Teaches "Prices" in the panel with the first row, and ends on the workflow's screen. */
  static async teach(home: Home, ...cells: string[][]) {
    const shop = new Shop();
    shop.url = await shop.#serve(home);
    const sheet = home.rig.sheet(rowsOf(["Code", "Price"], [CODES[0], "10"], ...cells));
    const browser = await home.startBrowser();
    const { page, panel } = await browser.person({ panel: true });
    const hands = new Hands(page);
    await narrow(panel);
    await page.goto(shop.url);
    await panel.record(sheet);
    await edit(hands, ENGLISH, { Code: CODES[0], Price: "10" });
    await panel.save("Prices");
    await panel.page.getByText("Rehearsing another row").waitFor({ state: "hidden" });
    const signIn = async (User: string) => {
      await page.goto(`${shop.url}/login`);
      await hands.submit({ User, Password: "open-sesame-9" }, "Sign in");
    };
    return { shop, sheet, browser, page, panel, signIn };
  }

  #serve({ rig }: Home): Promise<string> {
    const customers = customersWith((number) => ({ Price: `${number}` }));
    const header = () =>
      this.user
        ? `<header><span>${this.showsUser ? this.user : "My shop"}</span> <b>${this.writes.length}</b> <a href="/logout">Sign out</a></header>`
        : "";
    const answer: Parameters<typeof serve>[1]["answer"] = ({ path, fields }) => {
      const code = path.replace("/c/", "");
      if (path === "/login" && fields) this.user = fields.User;
      if (path === "/login")
        return fields
          ? redirect("/")
          : postedForm({ ...ENGLISH, save: "Sign in" }, inputs({ User: "" }) + maskedInput("Password"));
      if (fields && this.writes.length >= this.lastWrite)
        [this.user, this.lastWrite] = [undefined, Number.POSITIVE_INFINITY];
      if (fields && !this.user) return json({ error: "Forbidden" }, 403);
      if (fields?.Price === "0") return json({ error: "The price must be above zero." }, 422);
      if (fields) {
        Object.assign(customers[code], fields);
        this.writes.push(`${this.user?.split(" ")[0]} ${code} ${fields.Price}`);
        return json({});
      }
      if (!this.user && !this.isPublic) return redirect("/login");
      return customers[code] ? `<h1>${code}</h1>${this.form(customers[code].Price)}` : customerList(ENGLISH);
    };
    return serve(rig, { answer }, (html) => layout(ENGLISH, html).replace("<main>", `${header()}<main>`));
  }
}
