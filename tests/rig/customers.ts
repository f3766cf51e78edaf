// A list of customers, and a form that adds a note to one. The form can send its write in many ways.

import { createHash } from "node:crypto";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "@playwright/test";
import type { Browser } from "./browser.ts";
import { type } from "./person.ts";
import type { Handler, Rig } from "./rig.ts";
import { type Site, serveSite } from "./site.ts";

export const ADD_NOTES = "Add notes";

export type Transport = "form" | "multipart" | "JSON" | "GraphQL" | "worker" | "WebSocket";

export type Fault = "other record" | "lost input" | "refused" | "stored, then 504";

export type Customer = { id: string; name: string; email: string; note: string };

export const CUSTOMERS: Customer[] = [
  ["7310", "Ada Byron", "Prefers mornings"],
  ["2984", "Émile Zola", "Wants a quote & a call"],
  ["5521", "Mary Ward", 'Asked for "the usual"'],
  ["8047", "Kofi Annor", "Moving in spring"],
  ["1693", "Lena Fischer", "Pays by cheque"],
  ["4476", "Omar Haddad", "Has two sites"],
  ["9158", "Yuki Tanaka", "Ring the side door"],
].map(([id, name, note]) => ({ id, name, note, email: `${name.split(" ")[1].toLowerCase()}@example.test` }));

/** The record that the fault "other record" writes to. */
export const BYSTANDER = "6602";

/** Longer than a rehearsal takes to end, so the last row's draft falls due after it. */
export const AUTOSAVE_MS = 1000;

const SCRIPT = `
const form = document.querySelector("form");
const { transport, fault, autosave, socket } = form.dataset;
const say = (text) => { document.querySelector("[role=status]").textContent = text; };
const json = (path, body) =>
  fetch(path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
const send = {
  JSON: (fields) => json("/notes", fields),
  worker: (fields) => json("/notes", fields),
  GraphQL: (variables) => json("/graphql", {
    operationName: "AddNote",
    query: "mutation AddNote($customer: ID!, $note: String) { addNote(customer: $customer, note: $note) { id } }",
    variables,
  }),
  WebSocket: (fields) => new Promise((resolve) => {
    const channel = new WebSocket(socket);
    channel.onopen = () => channel.send(JSON.stringify(fields));
    channel.onmessage = ({ data }) => resolve({ ok: data === "ok" });
  }),
}[transport];

// Only what is sent goes wrong. The page itself still looks right.
form.addEventListener("formdata", ({ formData }) => {
  if (fault === "other record") formData.set("customer", "${BYSTANDER}");
  if (fault === "lost input") formData.delete("note");
});
if (send) form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { ok } = await send(Object.fromEntries(new FormData(form))).catch(() => ({}));
  if (ok) form.reset();
  say(ok ? "Note saved" : "The note could not be saved");
});
let pause;
if (autosave) form.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(() => json("/drafts", Object.fromEntries(new FormData(form))), ${AUTOSAVE_MS});
});`;

const WORKER = `
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  if (event.request.method !== "POST") return;
  event.respondWith(event.request.text().then((body) =>
    fetch("/notes?via=worker", { method: "POST", headers: { "content-type": "application/json" }, body })));
});`;

export class Customers {
  /** Every stored note, as `noted` spells it. */
  readonly notes: string[] = [];
  /** Applies from the next page load. */
  fault?: Fault;
  /** Whether the form stores a draft after each pause in typing. */
  autosave = false;
  /** Whether the form has `target=_blank`. */
  newTab = false;
  site!: Site;
  #socket = "";

  private constructor(
    readonly rig: Rig,
    readonly transport: Transport,
  ) {}

  static async start(rig: Rig, transport: Transport): Promise<Customers> {
    const app = new Customers(rig, transport);
    const save: Handler = async (request, body, response) => {
      const status = app.#store(await fieldsOf(body, request.headers["content-type"] ?? ""));
      const isPage = request.headers["sec-fetch-mode"] === "navigate";
      if (isPage && status === 200) return response.writeHead(303, { location: "/saved" }).end();
      response.writeHead(status, { "content-type": "application/json" });
      return response.end(status === 200 ? '{"data":{"addNote":{"id":"1"}}}' : "{}");
    };
    app.site = await serveSite(rig, {
      "/": app.#list(),
      "/saved": '<!doctype html><title>Saved</title><p role="status">Note saved</p>',
      "/form.js": SCRIPT,
      "/worker.js": WORKER,
      "POST /notes": save,
      "POST /graphql": save,
    });
    for (const customer of CUSTOMERS) {
      app.site.routes[`/customers/${customer.id}`] = (_, __, response) => response.end(app.#form(customer));
    }
    if (transport === "WebSocket") await app.#listen();
    return app;
  }

  sheet(customers: Customer[]): string {
    return this.rig.sheet(
      customers.map(({ name, email, note }) => ({ Name: name, Email: email, Note: note })),
    );
  }

  /** Demonstrates the first customer's note. */
  teach(browser: Browser, name = ADD_NOTES): Promise<string> {
    return browser.visit(async ({ page }) => {
      await page.goto(this.site.url);
      if (this.transport === "worker") await page.waitForFunction(() => navigator.serviceWorker.controller);
      return browser.home.teach(name, this.sheet(CUSTOMERS), () => this.#addNote(page, CUSTOMERS[0]));
    });
  }

  async #addNote(page: Page, { email, note }: Customer): Promise<void> {
    await page.getByRole("row", { name: email }).getByRole("link", { name: "Add a note" }).click();
    const drafted =
      this.autosave && page.waitForResponse((got) => got.request().postData()?.includes(note) ?? false);
    await type(page.getByLabel("Note"), note);
    await drafted;
    const opening = this.newTab ? page.context().waitForEvent("page") : page;
    await page.getByRole("button", { name: "Save" }).click();
    const answer = await opening;
    await answer.getByText("Note saved").waitFor();
    if (answer !== page) await answer.close();
  }

  #store({ customer, note = "" }: Record<string, string>): number {
    if (this.fault === "refused") return 422;
    this.notes.push(`${customer}: ${note}`);
    return this.fault === "stored, then 504" ? 504 : 200;
  }

  #list(): string {
    const rows = CUSTOMERS.map(
      ({ id, name, email }) => `<tr><td>${name}<td>${email}<td><a href="/customers/${id}">Add a note</a>`,
    );
    return `<!doctype html><title>Customers</title><h1>Customers</h1>
      <table><thead><tr><th>Name<th>Email<th>Actions<tbody>${rows.join("")}</table>
      ${this.transport === "worker" ? '<script>navigator.serviceWorker.register("/worker.js")</script>' : ""}`;
  }

  #form({ id, name, email }: Customer): string {
    return `<!doctype html><title>Customer</title><h1>${name}</h1><p>${email}</p>
      <form method="post" action="/notes" data-transport="${this.transport}" data-fault="${this.fault ?? ""}"
        data-socket="${this.#socket}" data-autosave="${this.autosave ? "on" : ""}"
        ${this.transport === "multipart" ? 'enctype="multipart/form-data"' : ""}
        ${this.newTab ? 'target="_blank"' : ""}>
        <input type="hidden" name="customer" value="${id}">
        <label>Note <input name="note"></label>
        <button>Save</button>
      </form><p role="status"></p><script src="/form.js"></script>`;
  }

  /** As much of RFC 6455 as one short text message each way needs. */
  async #listen(): Promise<void> {
    const server = createServer().on("upgrade", (request, socket) => {
      this.rig.onClose(() => socket.destroy());
      const key = `${request.headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
      const accept = createHash("sha1").update(key).digest("base64");
      socket.write(
        `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
      );
      socket.on("error", () => socket.destroy());
      socket.once("data", (frame: Buffer) => {
        const text = frame.subarray(6, 6 + (frame[1] & 0x7f)).map((byte, at) => byte ^ frame[2 + (at % 4)]);
        const answer = this.#store(JSON.parse(Buffer.from(text).toString())) === 200 ? "ok" : "no";
        socket.write(Buffer.from([0x81, answer.length, ...Buffer.from(answer)]));
      });
    });
    await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
    this.rig.onClose(() => server.close());
    this.#socket = `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }
}

/** What `Customers.notes` holds when exactly these got their note, once each and in order. */
export function noted(customers: Customer[]): string[] {
  return customers.map(({ id, note }) => `${id}: ${note}`);
}

async function fieldsOf(body: string, type: string): Promise<Record<string, string>> {
  if (type.includes("json")) return JSON.parse(body).variables ?? JSON.parse(body);
  const fields: Record<string, string> = {};
  const form = await new Response(body, { headers: { "content-type": type } }).formData();
  form.forEach((value, name) => {
    fields[name] = String(value);
  });
  return fields;
}
