// Scripted models for a discovery. Each chooses from the observation that it is sent, and keeps nothing.

import type { DiscoveryEvent, Ended } from "../../extension/src/protocol.ts";
import type { Home } from "./home.ts";
import type { Model, Reply } from "./model.ts";
import type { Program } from "./program.ts";

export type Turn = {
  goal: string;
  values: { name: string; value?: string }[];
  placeholders: string[];
  tips: string[];
  notes: string[];
  summary: string;
  history: { did: string; saw?: string }[];
  warning: string | null;
  plan?: string[];
  workflows?: string[];
  coordinates: [number, number] | null;
  page: { url: string; title: string; lines: string[] };
};
export type Action = {
  action: string;
  element?: number;
  text?: string;
  note?: string;
  x?: number;
  y?: number;
};
export type Policy = (page: Sight) => Action;

export class Sight {
  constructor(readonly turn: Turn) {}

  value(name: string): string {
    return this.turn.values.find((value) => value.name === name)?.value ?? `{${name}}`;
  }

  /** The first line that holds all of these. */
  line(...pieces: string[]): string | undefined {
    return this.turn.page.lines.find((line) => pieces.every((piece) => line.includes(piece)));
  }

  on(action: string, pieces: string[], text = ""): Action {
    const line = this.turn.page.lines.find(
      (line) => line.startsWith("[") && pieces.every((piece) => line.includes(piece)),
    );
    return line
      ? { action, element: Number.parseInt(line.slice(1), 10), text }
      : { action: "give_up", text: `No ${pieces} in ${this.turn.page.lines}` };
  }

  /** Types into the field, unless it holds something already. */
  fill(field: string, text: string): Action | undefined {
    return this.line(field, " holds ") ? undefined : this.on("type", [field], text);
  }
}

export const NOTE = "Hi {First name}, I enjoyed your post on {Topic}. Could we talk next week?";

export const outreach: Policy = (page) => {
  if (page.turn.history.some(({ did }) => did.includes("Message sent")))
    return { action: "finish", text: "Message sent" };
  if (page.line('"Your message"'))
    return (
      page.fill('"Your message"', NOTE) ??
      (page.line('button "Send"')
        ? page.on("click", ['button "Send"'])
        : page.on("click", ['button "Deliver"']))
    );
  if (page.line('button "Message"'))
    return page.on("click", ['button "Message"', `${page.value("Name")} |`, page.value("Company")]);
  return page.fill('"Search people"', "{Name}") ?? page.on("press", ['"Search people"'], "Enter");
};

export const transfer: Policy = (page) => {
  if (page.line("Transfer posted")) return { action: "finish", text: "Transfer posted" };
  if (page.line('button "Confirm"')) return page.on("click", ['button "Confirm"']);
  if (page.line('button "Select"')) return page.on("click", ['button "Select"', page.value("Member number")]);
  if (!page.line('"From account"'))
    return page.fill('"Name or member no."', "{Name}") ?? page.on("click", ['button "Search"']);
  const unset = ["From", "To"].find(
    (side) => !page.turn.history.some(({ did }) => did.includes(`"${side} account"`)),
  );
  if (unset) return page.on("choose", [`"${unset} account"`], `{${unset}}`);
  return (
    page.fill('textbox "Amount', "{Amount}") ??
    page.fill('textbox "Memo', "{Memo}") ??
    page.on("click", ['button "Review transfer"'])
  );
};

export const markPaid: Policy = (page) => {
  const row = ["checkbox", `${page.value("Number")} |`];
  if (page.line("marked as paid")) return { action: "finish", text: "1 marked as paid" };
  if (page.line(" secret filled")) return page.on("click", ['button "Log in"']);
  if (page.line(" secret"))
    return (
      page.fill('textbox "Username', "admin") ??
      page.on("type_secret", [" secret"], page.turn.placeholders[0])
    );
  if (!page.turn.page.url.includes("q="))
    return page.fill('textbox "Search"', "{Number}") ?? page.on("click", ['button "Search"']);
  if (!page.line(...row, " ticked")) return page.on("tick", row);
  return page.line('shows ["Mark as paid"]')
    ? page.on("click", ["button", page.line('button "Go"') ? '"Go"' : '"Run"'])
    : page.on("choose", ['"Mark as paid"'], "Mark as paid");
};

export function replyOf(action: Action): Reply {
  return { json: { element: null, x: null, y: null, text: "", note: "", ...action } };
}

/** Its second opinion agrees unless told otherwise. Gives the turns that it is sent, as they come. */
export async function script(model: Model, policy: Policy, reached = true): Promise<Turn[]> {
  const turns: Turn[] = [];
  await model.answerWith((question) => {
    const asked = JSON.parse(question);
    if (asked.candidates) return { json: { index: null, confidence: 0.9, summary: "It isn't here." } };
    if (asked.writes) return { json: { reached, why: "The page says what it says." } };
    if (!asked.page) return { json: { summary: `A summary of ${asked.history.length} turns.` } };
    if (!asked.notes) return { json: { steps: ["Search.", "Send."] } };
    turns.push(asked);
    return replyOf(policy(new Sight(asked)));
  });
  return turns;
}

export function sets(cells: Record<string, string>): string[] {
  return Object.entries(cells).flatMap(([name, cell]) => ["--set", `${name}=${cell}`]);
}

export type Discovered = Ended & { status: number | null; events: DiscoveryEvent[] };

export async function discovered(program: Program): Promise<Discovered> {
  const status = await program.exited;
  const events: DiscoveryEvent[] = program.lines.map((line) => JSON.parse(line));
  const summary = events.find((event) => event.event === "summary");
  if (!summary) throw new Error(`It ended with ${status} and no summary:\n${program.transcript}`);
  return { ...summary, status, events };
}

export function discover(home: Home, ...args: string[]): Promise<Discovered> {
  return discovered(home.spawn("discover", ...args, "--json"));
}
