// Every row adds a member to one team, and each save sends the whole team as its page loaded it.

import { setTimeout as sleep } from "node:timers/promises";
import { columnOf, type Row } from "../../rig/rows.ts";
import { fault, type Play, variants } from "../fault.ts";
import { emptyInputs, hidden, postedForm, scriptedForm, status } from "../html.ts";
import { teachEntering } from "../orders.ts";
import { json } from "../site.ts";
import { FRENCH, GREEK, JAPANESE, type Wording } from "../wording.ts";

const MEMBERS = ["Anna", "Bernd", "Carla", "Dario", "Elena", "Femi"];

const FOUNDER = "Zora";

type Team = { form(words: Wording, members: string[]): string; read(sent: Row, words: Wording): string[] };

function sharing({ form, read }: Team): Play {
  return async (trial) => {
    const { words } = trial;
    const rows = columnOf(words.name, ...MEMBERS);
    let members = [FOUNDER];
    const url = await trial.serve(async ({ path, body, fields }) => {
      if (!fields) return path === "/members" ? json(members) : `<h1>Team</h1>${form(words, members)}`;
      // Long enough for another tab to load the team as it was.
      await sleep(300);
      members = read(fields, words);
      return body.startsWith("{") ? json({}) : status(words.saved);
    });
    await teachEntering(trial, url, rows[0]);
    const run = await trial.run(rows, "--tabs", "3");
    trial.mustBeTruthful(
      run,
      MEMBERS.map((member) => members.includes(member)),
    );
    // Mimic may refuse the tabs, but then one tab must do.
    if (members.length <= MEMBERS.length) await trial.run(rows);
    trial.mustEqual("The team is", members.toSorted(), [...MEMBERS, FOUNDER]);
  };
}

const listed = (sent: Row) => [sent.members].flat();

const IN_SCRIPT: Team = {
  form(words, members) {
    const send = `post("/team/7", { members: [...${JSON.stringify(members)}, values()["${words.name}"]] })`;
    return scriptedForm(words, emptyInputs(words.name), { send });
  },
  read: listed,
};

const IN_HIDDEN_FIELD: Team = {
  form: (words, members) =>
    postedForm(words, hidden("equipe", members.join(",")) + emptyInputs(words.name), "/equipes/7"),
  read: (sent, { name }) => [...sent.equipe.split(",").filter(Boolean), sent[name]],
};

const FETCHED: Team = {
  form(words) {
    const send = `team.then((members) => request("PUT", "/members", { members: [...members, values()["${words.name}"]] }))`;
    const load = `const team = fetch("/members").then((response) => response.json())`;
    return `${scriptedForm(words, emptyInputs(words.name), { send })}<script>${load}</script>`;
  },
  read: listed,
};

const AS_ONE_TEXT: Team = {
  form(words, members) {
    const send = `post("/omada", { id: 7, meli: [...${JSON.stringify(members)}, values()["${words.name}"]].join("; ") })`;
    return scriptedForm(words, emptyInputs(words.name), { send });
  },
  read: (sent) => sent.meli.split("; "),
};

export const CASES = [fault("tabs-one-record", sharing(IN_SCRIPT), { name: "Member" })];

export const VARIANTS = variants(
  "tabs on one record",
  ["a hidden field", FRENCH, sharing(IN_HIDDEN_FIELD)],
  ["fetched and put back", JAPANESE, sharing(FETCHED)],
  ["one joined text", GREEK, sharing(AS_ONE_TEXT)],
);
