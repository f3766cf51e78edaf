// A site that takes notes from whoever has signed in, and can ask for a one-time code or be busy.

import { createHmac, randomUUID } from "node:crypto";
import type { Page } from "@playwright/test";
import { field, form, html, NOTE, NOTE_FIELDS, NOTE_ROWS, press, saveNote } from "../constructs/pages.ts";
import { NOTES } from "../redesigns/lesson.ts";
import type { Browser } from "./browser.ts";
import { type } from "./person.ts";
import type { Handler, Rig } from "./rig.ts";
import { type Site, serveSite } from "./site.ts";

export const PASSWORD = "tulip-Harbor-4471";
/** `KEY` in base 32, as a site shows it for an authenticator app. */
export const SEED = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";
const KEY = "12345678901234567890";

function code(step = Math.floor(Date.now() / 30_000)): string {
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(step));
  const hash = createHmac("sha1", KEY).update(counter).digest();
  return String((hash.readUInt32BE(hash[19] & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

export class Guestbook {
  readonly stored: { name: string; note: string }[] = [];
  readonly sessions = new Set<string>();
  /** The sessions that have stored a note. */
  readonly writers = new Set<string>();
  asksCode = false;
  /** Whether a visitor sees a page without the form, and isn't led to sign in. */
  isPublic = false;
  /** What a public site shows a visitor. */
  visitorsPage = html("Notes", "<p>Nothing to see.</p>");
  /** Answers a request for the form, or a save, in the site's place if it says true. */
  intercept: (...args: Parameters<Handler>) => boolean = () => false;
  site: Site;

  static async start(rig: Rig): Promise<Guestbook> {
    const book = new Guestbook();
    const page = (title: string, action: string, fields: string) =>
      html(title, `<form method="post" action="${action}">${fields}<button>${title}</button></form>`);
    const lead = (response, location: string) => response.writeHead(303, { location }).end();
    const letIn = (response) => {
      const cookie = `session=${randomUUID()}`;
      book.sessions.add(cookie);
      lead(response.setHeader("set-cookie", cookie), "/");
    };
    const guarded =
      (answer: Handler): Handler =>
      (request, body, response) => {
        if (!book.sessions.has(request.headers.cookie))
          return book.isPublic ? response.end(book.visitorsPage) : lead(response, "/login");
        return book.intercept(request, body, response) || answer(request, body, response);
      };
    book.site = await serveSite(rig, {
      "/login": page(
        "Sign in",
        "/login",
        field("User", "user", 'name="user"') + field("Password", "pw", 'name="pw" type="password"'),
      ),
      "POST /login": (_, body, response) => {
        if (new URLSearchParams(body).get("pw") !== PASSWORD) return lead(response, "/login");
        return book.asksCode ? lead(response, "/second") : letIn(response);
      },
      "/second": page(
        "Verify",
        "/second",
        field("Six digits", "otp", 'name="otp" autocomplete="one-time-code"'),
      ),
      "POST /second": (_, body, response) => {
        const now = Math.floor(Date.now() / 30_000);
        const isRight = [code(now), code(now - 1)].includes(new URLSearchParams(body).get("otp"));
        return isRight ? letIn(response) : lead(response, "/second");
      },
      "/": guarded((_request, _body, response) => response.end(form("New note", NOTE_FIELDS, NOTE))),
      "POST /save": guarded((request, body, response) => {
        book.stored.push(JSON.parse(body));
        book.writers.add(request.headers.cookie);
        response.setHeader("content-type", "application/json").end('{"ok":true}');
      }),
    });
    return book;
  }

  /** From signing in to the first note, which is then forgotten. */
  async teach(browser: Browser): Promise<void> {
    const { home } = browser;
    await browser.visit(async ({ page }) => {
      await page.goto(this.site.url + (this.isPublic ? "/login?next=/" : ""));
      await home.teach(NOTES, home.rig.sheet(NOTE_ROWS), async () => {
        await this.#signIn(page);
        await saveNote(page);
      });
    });
    home.env.MIMIC_SECRET_PASSWORD = PASSWORD;
    this.stored.length = 0;
    this.writers.clear();
  }

  async #signIn(page: Page): Promise<void> {
    await type(page.getByLabel("User"), "sam");
    await type(page.getByLabel("Password"), PASSWORD);
    await press(page, "Sign in");
    if (this.asksCode) {
      await type(page.getByLabel("Six digits"), code());
      await press(page, "Verify");
    }
    await page.getByLabel("Note").waitFor();
  }
}
