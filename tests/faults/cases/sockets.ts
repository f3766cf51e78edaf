// Orders are saved over a WebSocket.

import type { Row } from "../../rig/rows.ts";
import { type Play, variants } from "../fault.ts";
import { NOTE } from "../html.ts";
import { mustReportOrders, mustStore, orderFields, ordersOf, usualOrders } from "../orders.ts";
import type { Trial } from "../trial.ts";
import { CHINESE, FRENCH, GERMAN, GREEK, ITALIAN, KOREAN, POLISH, PORTUGUESE, RUSSIAN } from "../wording.ts";
import { rehearseThenRun } from "./rehearsals.ts";

/** `script` has `send`, `form` and `button`. `hear` updates the connection's order, and says whether to store it. */
type Protocol = { script: string; hear(message: string, order: Row): boolean };

/** The whole order is one message, which `alter` may spoil first. */
function oneMessage(alter = ""): Protocol {
  return {
    script: `button.onclick = () => {
      const message = { op: "add", book: "north", order: values() };
      ${alter};
      send(JSON.stringify(message));
    }`,
    hear(message, order) {
      const { op, book, order: sent } = JSON.parse(message);
      Object.assign(order, sent);
      return op === "add" && book === "north";
    },
  };
}

/** The server keeps the form, and is told of each change. */
const FIELD_BY_FIELD: Protocol = {
  script: `form.oninput = ({ target }) => send(JSON.stringify({ field: target.name, value: target.value }));
    button.onclick = () => send(JSON.stringify({ event: "e7" }))`,
  hear(message, order) {
    const { field, value, event } = JSON.parse(message);
    if (field) order[field] = value;
    return event === "e7";
  },
};

const BINARY: Protocol = {
  script: "button.onclick = () => send(new TextEncoder().encode(new URLSearchParams(values())))",
  hear(message, order) {
    Object.assign(order, Object.fromEntries(new URLSearchParams(message)));
    return true;
  },
};

/** The page connects after `openMs`, and the server greets it `joinMs` later. Until then the page sends nothing. */
type Delays = { openMs?: number; joinMs?: number };

/** Gives what the site stores. The server confirms whatever has an order in it. */
async function teach(
  trial: Trial,
  protocol: Protocol,
  { openMs = 0, joinMs = 0 }: Delays = {},
): Promise<Row[]> {
  const { words } = trial;
  const stored: Row[] = [];
  const page = `<form>${orderFields(words)}<button type="button">${words.save}</button></form>${NOTE}<script>
    const [form, button] = [document.forms[0], document.querySelector("button")];
    let socket, joined = false;
    const send = (message) => joined && socket.send(message);
    setTimeout(() => {
      socket = new WebSocket("ws://" + location.host + "/live");
      socket.onmessage = ({ data }) => (data === "joined" ? (joined = true) : (note.textContent = data));
    }, ${openMs});
    ${protocol.script}
  </script>`;
  const url = await trial.serve(
    () => page,
    (socket) => {
      const order = { [words.item]: "", [words.amount]: "" };
      setTimeout(() => socket.send("joined"), joinMs);
      socket.onMessage((message) => {
        const stores = protocol.hear(message, order);
        if (stores) stored.push({ ...order });
        if (stores || message.includes('"order"')) socket.send(words.saved);
      });
    },
  );
  const [shown] = usualOrders(words);
  await trial.teach(url, [shown], async (hands) => {
    await hands.page.waitForFunction("joined");
    await hands.fill(shown);
    await hands.control(words.save).click();
    await hands.see(hands.page.getByRole("status").getByText(words.saved));
  });
  return stored;
}

function rehearsed(protocol: Protocol): Play {
  return async (trial) => rehearseThenRun(trial, usualOrders(trial.words), await teach(trial, protocol));
}

function late(protocol: Protocol, delays: Delays): Play {
  return async (trial) => {
    const orders = usualOrders(trial.words);
    const stored = await teach(trial, protocol, delays);
    const run = await trial.run(orders);
    mustStore(trial, stored, orders);
    trial.mustFinish(run, 2, 3);
  };
}

/** `alter` changes the message for Rivets alone, and the server confirms it all the same. */
function altered(alter: (amount: string) => string): Play {
  return async (trial) => {
    const { item, amount } = trial.words;
    const orders = ordersOf(trial.words, "Bolts", "Washers", "Rivets");
    const stored = await teach(
      trial,
      oneMessage(`if (message.order["${item}"] === "Rivets") ${alter(amount)}`),
    );
    const run = await trial.run(orders);
    trial.must(run.rows[2]?.status !== "done", "Row 3 is done, but its message wasn't the demonstrated one.");
    mustReportOrders(trial, run, orders, stored);
    trial.mustFinish(run, 2);
  };
}

export const VARIANTS = [
  ...variants(
    "socket rehearsal",
    ["one message", { ...FRENCH, save: "Continuer" }, rehearsed(oneMessage())],
    ["field by field", { ...POLISH, save: "Sprawdź" }, rehearsed(FIELD_BY_FIELD)],
    ["a binary message", GREEK, rehearsed(BINARY)],
  ),
  ...variants(
    "late socket",
    ["greeted late", ITALIAN, late(FIELD_BY_FIELD, { joinMs: 1500 })],
    ["opened by a timer", GERMAN, late(oneMessage(), { openMs: 1500 })],
    ["opened and greeted late", KOREAN, late(FIELD_BY_FIELD, { openMs: 700, joinMs: 900 })],
  ),
  ...variants(
    "another socket message",
    ["another operation", PORTUGUESE, altered(() => `message.op = "quote"`)],
    ["another constant", RUSSIAN, altered(() => `message.book = "south"`)],
    ["another value", CHINESE, altered((amount) => `message.order["${amount}"] = "50"`)],
  ),
];
