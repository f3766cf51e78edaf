// A server-rendered list and edit form, whose saves all redirect to the list with a message.

import type { Page } from "@playwright/test";
import type { Rig } from "./rig.ts";

export type Product = {
  sku: string;
  quantity: string;
  due: string;
  shelf: string;
  note: string;
  fragile: string;
};

export class Stockroom {
  readonly products: Product[] = ["AB-100", "AB-1001", "AB-102", "AB-103", "AB-104"].map((sku) => ({
    sku,
    quantity: "5",
    due: "",
    shelf: "Low",
    note: "",
    fragile: "",
  }));
  url = "";
  #flash = "";

  static async start(rig: Rig): Promise<Stockroom> {
    const site = new Stockroom();
    site.url = await rig.serve((request, body, response) => {
      const product = site.products[Number(request.url?.match(/^\/products\/(\d+)/)?.[1]) - 700];
      if (request.method === "POST") {
        site.#save(product, Object.fromEntries(new URLSearchParams(body)));
        return response.writeHead(303, { location: "/" }).end();
      }
      if (!product && request.url !== "/") return response.writeHead(404).end();
      response.setHeader("content-type", "text/html; charset=utf-8");
      return response.end(`<!doctype html>${product ? form(product) : site.#list()}`);
    });
    return site;
  }

  /** From the list, opens the product, lets `fill` change it, and saves. */
  async edit(page: Page, sku: string, fill: () => Promise<unknown>): Promise<void> {
    const cell = page.getByRole("cell", { name: sku, exact: true });
    await page.getByRole("row").filter({ has: cell }).getByRole("link").click();
    await fill();
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByText("was updated").waitFor();
  }

  #save(product: Product, sent: Record<string, string>): void {
    if (sent.note.includes("locked")) {
      this.#flash = `<p class="alert alert-danger">Another user has this product open just now.</p>`;
      return;
    }
    Object.assign(product, { fragile: "" }, sent, { quantity: String(Number(sent.quantity)) });
    this.#flash = `<p class="alert alert-success">${product.sku} was updated.</p>`;
  }

  #list(): string {
    const rows = this.products.map(
      ({ sku, quantity }, index) =>
        `<tr><td>${sku}<td>${quantity}<td><a href="/products/${700 + index}">Edit</a>`,
    );
    const flash = this.#flash;
    this.#flash = "";
    return `<h1>Stock</h1>${flash}<table><thead><tr><th>SKU<th>Quantity<th></thead>${rows.join("")}</table>`;
  }
}

function form({ sku, quantity, due, shelf, note, fragile }: Product): string {
  const options = ["Low", "High"].map((name) => `<option ${name === shelf ? "selected" : ""}>${name}`);
  return `<h1>Edit ${sku}</h1><form method="post">
    <p><label>Quantity <input type="number" name="quantity" value="${quantity}"></label>
    <p><label>Due <input type="date" name="due" value="${due}"></label>
    <p><label>Shelf <select name="shelf">${options.join("")}</select></label>
    <p><label>Note <input name="note" value="${note}"></label>
    <p><label><input type="checkbox" name="fragile" ${fragile && "checked"}> Fragile</label>
    <p><button>Save</button></form>`;
}
