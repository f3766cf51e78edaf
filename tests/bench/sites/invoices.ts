// The invoices of the Django task: as a sheet, as a person enters one, and as SQLite holds them.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "@playwright/test";
import type { Django } from "../../rig/django.ts";
import { chooseFile } from "../../rig/gestures.ts";
import { choose, type } from "../../rig/person.ts";
import type { Rig } from "../../rig/rig.ts";

export type Invoice = {
  number: string;
  customer: { name: string; email: string };
  status: string;
  due: string;
  urgent: boolean;
  /** Sorted. */
  tags: string[];
  attachment: { name: string; content: string } | null;
  notes: string;
  lines: { description: string; amount: string }[];
};

/** Those that the app starts with, except the two John Smiths. Several names begin with another. */
const CUSTOMERS = [
  { name: "Acme Ltd", email: "c2@example.test" },
  { name: "Globex", email: "c4@example.test" },
  { name: "Müller & Söhne", email: "c10@example.test" },
  { name: "Acme", email: "c1@example.test" },
  { name: "O'Brien Supplies", email: "c11@example.test" },
  { name: "Jon Smith", email: "c9@example.test" },
  { name: "Acme Ltd (UK)", email: "c3@example.test" },
  { name: "Globex East", email: "c5@example.test" },
  { name: "Initech", email: "c6@example.test" },
];
const NEW_CUSTOMERS = ["Umbrella Works", "Globex West", "Café Zoë", "Acme Labs", "Stark & Daughters"];
const TAGS = [
  ["Hardware"],
  ["Consulting", "Hardware rental", "Support"],
  [],
  ["Hardware", "Hardware rental"],
  ["Support"],
  ["Consulting", "Hardware"],
  ["Hardware rental"],
];
const WORK = [
  "Site survey",
  'Cable, 3/4"',
  "Training day",
  "Router",
  "Call-out",
  "Licence renewal",
  "Travel",
];

export const DEMONSTRATED: Invoice = {
  number: "INV-2000",
  customer: { name: "Northwind Traders", email: "accounts@northwind.test" },
  status: "Sent",
  due: "2031-03-17",
  urgent: true,
  tags: ["Consulting", "Support"],
  attachment: { name: "purchase-order.txt", content: "Ordered by Northwind" },
  notes: "Agreed by telephone",
  lines: [
    { description: "Network audit", amount: "480.50" },
    { description: "Written report", amount: "125.25" },
  ],
};

/** The cycles have different lengths, so no two of the first 20 are alike. */
export const OTHERS: Invoice[] = Array.from({ length: 20 }, (_, n) => ({
  number: `INV-${2001 + n}`,
  customer:
    n % 4 === 1
      ? { name: NEW_CUSTOMERS[(n - 1) / 4], email: `billing${n}@new.test` }
      : CUSTOMERS[n % CUSTOMERS.length],
  status: ["Draft", "Paid", "Sent", "Sent", "Draft"][n % 5],
  due: new Date(Date.UTC(2031, 4, 2 + 19 * n)).toISOString().slice(0, 10),
  urgent: n % 2 === 1,
  tags: TAGS[n % TAGS.length],
  attachment: n % 8 === 5 ? null : { name: `order-${701 + n}.txt`, content: `Order ${701 + n}` },
  notes: n % 6 === 4 ? "" : `Chase after ${10 + n} days, not before`,
  lines: Array.from({ length: [3, 1, 2][n % 3] }, (_, line) => ({
    description: WORK[(n + 2 * line) % WORK.length],
    amount: (35.75 + 61.1 * n + 207 * line).toFixed(2),
  })),
}));

/** The app starts with an invoice of this number. The customer exists, so nothing is written before Save. */
export const DUPLICATE: Invoice = {
  ...DEMONSTRATED,
  number: "INV-1001",
  customer: CUSTOMERS[1],
  attachment: { name: "second-copy.txt", content: "Sent twice" },
  lines: [{ description: "Entered again", amount: "99.95" }],
};

/** Filled in only for a customer who has to be added. */
export const NEW_CUSTOMER_COLUMN = "New customer email";

export function hasNewCustomer({ customer }: Invoice): boolean {
  return !CUSTOMERS.includes(customer);
}

/** One row for each of the invoice's lines. Writes its attachment. */
export function rowsOf(rig: Rig, invoice: Invoice): Record<string, string>[] {
  const { attachment, customer } = invoice;
  const head = {
    Number: invoice.number,
    Customer: customer.name,
    [NEW_CUSTOMER_COLUMN]: hasNewCustomer(invoice) ? customer.email : "",
    Status: invoice.status,
    Due: invoice.due,
    Urgent: invoice.urgent ? "yes" : "no",
    Tags: invoice.tags.join("; "),
    Attachment: attachment ? rig.file(attachment.name, attachment.content) : "",
    Notes: invoice.notes,
  };
  return invoice.lines.map(({ description, amount }) => ({
    ...head,
    Description: description,
    Amount: amount,
  }));
}

/** In any version, from the list of invoices and back. Adds the customer, and then looks them up as every row has to. */
export async function enterInvoice(page: Page, invoice: Invoice, attachment: string): Promise<void> {
  await page.locator(".object-tools").getByRole("link", { name: "Add invoice" }).click();
  await page.waitForURL(/\/add\/$/);
  await type(page.locator("#id_number"), invoice.number);
  await addCustomer(page, invoice.customer);
  await pickCustomer(page, invoice.customer.name);
  await choose(page.locator("#id_status"), invoice.status);
  await type(page.locator("#id_due_date"), invoice.due);
  if (invoice.urgent) await page.locator("#id_urgent").click();
  for (const tag of invoice.tags) {
    await page.locator("#id_tags_from").getByRole("option", { name: tag, exact: true }).click();
    await page.locator("#id_tags_add, #id_tags_add_link").click();
  }
  await chooseFile(page.locator("#id_attachment"), attachment);
  await page.locator("summary", { hasText: "Internal" }).or(page.locator("a.collapse-toggle")).click();
  await type(page.locator("#id_notes"), invoice.notes);
  for (const [place, { description, amount }] of invoice.lines.entries()) {
    await page.getByText("Add another Line").click();
    await type(page.locator(`#id_line_set-${place}-description`), description);
    await type(page.locator(`#id_line_set-${place}-amount`), amount);
  }
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await page.getByText("was added successfully").waitFor();
}

async function addCustomer(page: Page, { name, email }: Invoice["customer"]): Promise<void> {
  const [popup] = await Promise.all([page.waitForEvent("popup"), page.locator("#add_id_customer").click()]);
  await popup.waitForLoadState();
  await type(popup.locator("#id_name"), name);
  await type(popup.locator("#id_email"), email);
  const closed = popup.waitForEvent("close");
  // The window may be gone before the driver hears that its click arrived.
  await popup
    .getByRole("button", { name: "Save" })
    .click({ noWaitAfter: true })
    .catch(() => {});
  await closed;
}

async function pickCustomer(page: Page, name: string): Promise<void> {
  await page.locator(".field-customer .select2-selection").click();
  const found = page.waitForResponse((response) => new URL(response.url()).searchParams.get("term") === name);
  await type(page.locator(".select2-search__field"), name);
  await found;
  await page.locator(".select2-results").getByText(name, { exact: true }).click();
}

/** Every invoice in the database, oldest first. */
export function storedInvoices(django: Django): Invoice[] {
  const query = (statement: string) => django.sql(statement).map((row) => row.map(String));
  const tags = query(
    "select invoice_id, name from crm_invoice_tags join crm_tag on crm_tag.id = tag_id order by name",
  );
  const lines = query("select invoice_id, description, printf('%.2f', amount) from crm_line order by id");
  const invoices =
    query(`select crm_invoice.id, number, name, email, status, due_date, urgent, attachment, notes
    from crm_invoice join crm_customer on crm_customer.id = customer_id order by crm_invoice.id`);
  const upload = (name: string) => readFileSync(join(dirname(django.database), "media", name), "utf8");
  return invoices.map(([id, number, name, email, status, due, urgent, file, notes]) => ({
    number,
    customer: { name, email },
    status: status[0].toUpperCase() + status.slice(1),
    due,
    urgent: urgent === "1",
    tags: tags.filter(([owner]) => owner === id).map(([, tag]) => tag),
    attachment: file ? { name: file, content: upload(file) } : null,
    notes,
    lines: lines
      .filter(([owner]) => owner === id)
      .map(([, description, amount]) => ({ description, amount })),
  }));
}

/** Every customer's name and email, oldest first. */
export function storedCustomers(django: Django): Invoice["customer"][] {
  const rows = django.sql("select name, email from crm_customer order by id");
  return rows.map(([name, email]) => ({ name: String(name), email: String(email) }));
}
