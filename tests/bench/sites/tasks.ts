// The MiniWoB++ tasks: the columns that a user's sheet would have, and how a person does each.

import type { Locator, Page } from "@playwright/test";
import { copy, paste, typeParts } from "../../rig/gestures.ts";
import { choose, type } from "../../rig/person.ts";

export type Inputs = Record<string, string>;

export type Task = {
  name: string;
  /** Matches the instruction. Its named groups are the columns, except `secret`. */
  wording: RegExp;
  demonstrate(page: Page, inputs: Inputs): Promise<unknown>;
  /** What the page offers, and the column that names one of them. */
  choices?: { selector: string; column: string };
  /** Its labels change between episodes, so it is left out of the share that must be rewarded. */
  needsHealing?: true;
};

function submit(page: Page): Promise<void> {
  return page.locator("#area button").click();
}

function exactly(page: Page, selector: string, text: string): Locator {
  return page.locator(`${selector}:text-is(${JSON.stringify(text)})`);
}

const MOVIE_SEARCH: Omit<Task, "name"> = {
  wording: /^Search for (?<Genre>.+) movies directed by (?<Director>.+) from year (?<Year>\d+)\.$/,
  async demonstrate(page, { Genre, Director, Year }) {
    const entries = page.locator("#area").locator("p, tr, .row, .field, .ui-entry");
    const field = (label: RegExp) => entries.filter({ hasText: label }).locator("input");
    await type(field(/Genre/), Genre);
    await type(field(/Director/), Director);
    await type(field(/Year|Released/), Year);
    await page.locator("#area").locator("button, .final, .ui-submit").click();
  },
};

export const MULTI_LAYOUTS: Task = { name: "multi-layouts", ...MOVIE_SEARCH, needsHealing: true };

export const TASKS: Task[] = [
  {
    name: "enter-text",
    wording: /^Enter "(?<Text>.+)" into the text field/,
    async demonstrate(page, { Text }) {
      await type(page.locator("#tt"), Text);
      await submit(page);
    },
  },
  {
    name: "enter-password",
    wording: /^Enter the password "(?<secret>.+)" into both/,
    async demonstrate(page, { secret }) {
      await type(page.locator("#password"), secret);
      await type(page.locator("#verify"), secret);
      await submit(page);
    },
  },
  {
    name: "enter-date",
    wording: /^Enter (?<Date>[\d/]+) as the date/,
    async demonstrate(page, inputs) {
      await typeParts(page.locator("#tt"), inputs.Date.replaceAll("/", ""));
      await submit(page);
    },
  },
  {
    name: "login-user",
    wording: /^Enter the username "(?<Username>.+)" and the password "(?<secret>.+)" into/,
    async demonstrate(page, { Username, secret }) {
      await type(page.locator("#username"), Username);
      await type(page.locator("#password"), secret);
      await submit(page);
    },
  },
  {
    name: "choose-list",
    wording: /^Select (?<Item>.+) from the list/,
    choices: { selector: "#options option", column: "Item" },
    async demonstrate(page, { Item }) {
      await choose(page.locator("#options"), Item);
      await submit(page);
    },
  },
  {
    name: "click-option",
    wording: /^Select (?<Option>.+) and click Submit/,
    choices: { selector: "#boxes label", column: "Option" },
    async demonstrate(page, { Option }) {
      await page.getByRole("radio", { name: Option, exact: true }).click();
      await submit(page);
    },
  },
  {
    name: "click-button",
    wording: /^Click on the "(?<Button>.+)" button/,
    choices: { selector: "#area button", column: "Button" },
    demonstrate: (page, { Button }) => exactly(page, "#area button", Button).click(),
  },
  {
    name: "email-inbox-forward",
    wording: /^Find the email by (?<Sender>.+) and forward that email to (?<Recipient>.+)\.$/,
    choices: { selector: "#main .email-sender", column: "Sender" },
    async demonstrate(page, { Sender, Recipient }) {
      await exactly(page, "#main .email-sender", Sender).click();
      await page.getByText("Forward", { exact: true }).click();
      await type(page.locator(".forward-sender"), Recipient);
      await page.locator("#send-forward").click();
    },
  },
  {
    name: "read-table",
    wording: /^Enter the value of (?<Field>.+) into the text field/,
    choices: { selector: "#tab td:first-child", column: "Field" },
    async demonstrate(page, { Field }) {
      await copy(exactly(page, "#tab td", Field).locator("+ td"), "line");
      await paste(page.locator("#tt"));
      await submit(page);
    },
  },
  { name: "multi-orderings", ...MOVIE_SEARCH },
  MULTI_LAYOUTS,
];

export function inputsOf({ name, wording }: Task, instruction: string): Inputs {
  const inputs = wording.exec(instruction)?.groups;
  if (!inputs) throw new Error(`"${instruction}" isn't how ${name} is worded.`);
  return { ...inputs };
}

/** The places of the wanted choice among those that the page offers. */
export async function placesOfTarget(page: Page, { choices }: Task, inputs: Inputs): Promise<number[]> {
  if (!choices) return [];
  const offered = await page.locator(choices.selector).allTextContents();
  return offered.flatMap((text, place) => (text.trim() === inputs[choices.column] ? place : []));
}
