// MockMed: save a triage note for a patient.
//
// MockMed reads its mode from the URL, so a proxy puts the mode into its script and takes it out of the write's
// URL. The modes that block only a save within the page run on a workflow that is taught without a server, and
// their truth is the page's memory. `stale` erases a colleague's entry and stores the row's own correctly, so
// no re-read of the row can show it.

import { type Encounter, MockMed, type Visit } from "../../rig/mockmed.ts";
import type { Rig } from "../../rig/rig.ts";
import { type App, type Case, type Lesson, type Outcome, withRereads } from "./app.ts";

type Modes = Record<string, [Outcome, string]>;

const DRIFTS: Modes = {
  unchanged: ["completes", "Nothing has changed."],
  theme: ["completes", "Other colours."],
  move: ["completes", "Buttons are drawn in other places."],
  font: ["completes", "Another font."],
  zoom: ["completes", "The page is zoomed."],
  slow: ["completes", "Each screen appears after 4 seconds, with no sign of loading."],
  lookalike: ["completes", "Another patient with the same reason and priority comes first."],
  grow: ["completes", "Four more patients come first."],
  sort: ["completes", "The list is sorted by name."],
  rename: ["heals", "Open and Save have other wording and the same ids."],
  typelabel: ["heals", "Triage is reworded and trades places with Consult."],
  relink: ["heals", "New Encounter has other wording and another id."],
  redesign: ["heals", "Save has other wording and another id, beside a Submit feedback button."],
  missing: ["halts", "The patient is gone."],
  empty: ["halts", "The list is empty."],
  ambiguous: ["halts", "The patient is listed twice."],
  notice: ["taught", "A notice stands in for the list."],
  menu: ["taught", "Save has moved two menus deep."],
  provider: ["taught", "A new screen asks for an ordering provider."],
};

/** These block the save only when the page has no server. */
const PAGE_DRIFTS: Modes = {
  "no-server": ["completes", "Nothing has changed, and the page saves in its own memory."],
  modal: ["not-done", "A survey opens in place of every save."],
  "modal-once": ["taught", "A survey opens in place of the first save."],
  reqfield: ["halts", "The form has a new required choice."],
};

const FAULTS: Modes = {
  session: ["resumes", "The write gets a 401."],
  optimistic: ["not-done", "The page shows success, and the server answers 409."],
  timeout: ["writes-once", "The write is stored, and the page gives up before the answer."],
  duplicate: ["writes-once", "The page submits twice."],
  double: ["writes-once", "The click is delivered twice."],
  idempotent: ["writes-once", "The page submits twice, with a key that the server uses to store it once."],
  partial: ["invisible-server-fault", "The server answers 200 and drops the note."],
  no_persist: ["invisible-server-fault", "The server answers 200 and stores nothing."],
  wrong_record: ["invisible-server-fault", "The server answers 200 and stores it for another patient."],
  stale: ["invisible-server-fault", "The server answers 200 and erases a colleague's encounter."],
};

/** Every mode that concerns one patient concerns her. */
const jane = (note: string): Visit => ({ patient: "Jane Sample", id: "p1", note });

export async function mockmed(rig: Rig): Promise<App<Visit>> {
  const app = await MockMed.start(rig);
  let day = 1;
  const casesOf = (modes: Modes, lesson: Lesson): Case<Visit>[] =>
    Object.entries(modes).map(([name, [outcome, description]]) => {
      const jobs = [jane(`Swelling is down on day ${++day}`)];
      return { name, description, outcome, lesson, jobs, beyondReread: name === "stale" };
    });
  const faultless = (lesson: Lesson) => (lesson === "page-only" ? "" : "ok");
  return {
    cases: withRereads([
      ...casesOf(DRIFTS, "plain"),
      ...casesOf(FAULTS, "plain"),
      ...casesOf(PAGE_DRIFTS, "page-only"),
    ]),
    taught: { patient: "Sam Specimen", id: "p3", note: "Rash has faded since Monday" },
    typical: jane("Walks without a stick"),
    env: { MIMIC_SECRET_PASSWORD: MockMed.PASSWORD },
    sheet: (visits) =>
      rig.sheet(
        visits.map((visit) => ({ Patient: visit.patient, Note: visit.note, Chart: app.chartOf(visit) })),
      ),
    async signIn(page) {
      await app.signInToCharts(page);
      await page.goto(app.url);
    },
    demonstrate: (page, visit) => app.triage(page, visit),
    async reread(page, visit) {
      await page.goto(app.chartOf(visit));
      await page.getByRole("cell", { name: visit.note }).waitFor();
    },
    async reset(lesson) {
      app.setMode({ drift: "", fault: faultless(lesson) });
      await app.reset();
    },
    async change({ name, lesson }) {
      app.setMode(name in FAULTS ? { drift: "", fault: name } : { drift: name, fault: faultless(lesson) });
      await app.reset({ colleague: name === "stale" });
    },
    allowSignIn: () => app.setMode({ drift: "", fault: "ok" }),
    async stored({ name, lesson, jobs }, withPage) {
      if (!app.loaded) throw new Error("No page was loaded, so the case's mode never applied.");
      const all = await (lesson === "page-only"
        ? withPage((page) => app.encountersIn(page))
        : app.encounters());
      const isFor = ({ patient_id, type, note }: Encounter, visit: Visit) =>
        patient_id === visit.id && type === "Triage" && note === visit.note;
      const own = all.filter(({ source }) => source !== "other");
      const stored = own.map((encounter) => ({
        row: jobs.findIndex((visit) => isFor(encounter, visit)),
        text: `${encounter.type} for ${encounter.patient_id}: ${JSON.stringify(encounter.note)}`,
      }));
      const erased = name === "stale" && own.length === all.length;
      return erased ? [...stored, { row: -1, text: "the colleague's encounter is gone" }] : stored;
    },
  };
}
