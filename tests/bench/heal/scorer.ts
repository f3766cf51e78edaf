// The product's scorer on real sites, years apart. The data is third-party, and lies beside the checkout.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { ROOT } from "../../rig/program.ts";
import { atLeast, atMost, type Part, percent } from "./part.ts";

const DATA = join(ROOT, "../shared/data/redesigns/sites.jsonl.gz");
const THRESHOLDS = [0.5, 0.55, 0.6, 0.65, 0.7, 0.75];

type Element = {
  tag: string;
  id: string;
  name: string | null;
  classList: string[] | null;
  href: string | null;
  alt: string | null;
  xpath: string;
  visibleText: string[] | null;
  neighborText: string[] | null;
  location: Record<"x" | "y" | "width" | "height", number>;
};
type Site = { cases: { old: Element; new_xpath: string }[]; candidates: Element[] };
/** For each bar, the place of the winner with the true element there, and without it. */
type Picks = [number | null, number | null][];

/** As the content script would describe it. */
function described(element: Element): object {
  const { tag, id, name, classList, href, alt, xpath, visibleText, neighborText, location } = element;
  const link = href?.startsWith("javascript") ? "" : href?.split("?")[0];
  const control = {
    tag: tag.toLowerCase(),
    name: (visibleText?.join(" ").trim() || alt || "").slice(0, 160).toWellFormed(),
    attributes: Object.fromEntries(Object.entries({ id, name, href: link }).filter(([, value]) => value)),
    classes: (classList ?? []).filter((own) => own && !/\d/.test(own)).slice(0, 4),
    section:
      xpath
        .match(/\/(nav|header|footer|aside)(?=\[)/g)
        ?.at(-1)
        ?.slice(1) ?? "",
  };
  return {
    control,
    around: neighborText?.join(" ") ?? "",
    area: [location.x, location.y, location.width, location.height].map(Math.trunc),
  };
}

function isRight(pick: Element, truth: string, candidates: Element[]): boolean {
  const parentOf = (xpath: string) => xpath.slice(0, xpath.lastIndexOf("/"));
  if ([pick.xpath, parentOf(pick.xpath)].includes(truth) || parentOf(truth) === pick.xpath) return true;
  const isKin = pick.xpath.startsWith(`${truth}/`) || truth.startsWith(`${pick.xpath}/`);
  return (
    isKin && String(pick.visibleText) === String(candidates.find(({ xpath }) => xpath === truth)?.visibleText)
  );
}

/** The first bar is the product's own. */
function tally(sites: Site[]): { cases: number; bars: number[][] } {
  const input = sites.map(({ cases, candidates }) => ({
    candidates: candidates.map(described),
    cases: cases.map(({ old, new_xpath }) => ({
      old: described(old),
      removed: candidates.flatMap((one, place) =>
        isRight(one, new_xpath, candidates) || one.xpath.startsWith(`${new_xpath}/`) ? place : [],
      ),
    })),
  }));
  const args = [
    "run",
    "--quiet",
    "--package=mimic-shared",
    "--example=scorer",
    "--",
    ...THRESHOLDS.map(String),
  ];
  const picks: Picks[][] = JSON.parse(
    execFileSync("cargo", args, { cwd: ROOT, input: JSON.stringify(input), encoding: "utf8" }),
  );
  const judged = sites.flatMap(({ cases, candidates }, site) =>
    cases.map(({ new_xpath }, one) =>
      picks[site][one].map(([pick, without]) => {
        const right = pick !== null && isRight(candidates[pick], new_xpath, candidates);
        return [right, pick !== null && !right, without !== null];
      }),
    ),
  );
  const bars = judged[0].map((_, bar) =>
    [0, 1, 2].map((kind) => judged.filter((one) => one[bar][kind]).length),
  );
  return { cases: judged.length, bars };
}

export function scorer(): Part {
  if (!existsSync(DATA))
    return {
      targets: [{ what: "The scorer on real redesigns", found: `no data at ${DATA}`, met: false }],
      tables: [],
    };
  const sites: Site[] = gunzipSync(readFileSync(DATA))
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  // The weights and the bar were fitted on every second site, starting with the second.
  const [unseen, tuning] = [0, 1].map((half) => tally(sites.filter((_, place) => place % 2 === half)));
  const curve = (title: string, { cases, bars }: typeof unseen) => ({
    title,
    columns: ["Threshold", "Right", "Wrong", "Acts when removed"],
    rows: bars.map((counts, bar) => [
      bar === 0 ? "the product's" : String(THRESHOLDS[bar - 1]),
      ...counts.map((count) => percent(count, cases)),
    ]),
  });
  const [[right, wrong, acts]] = unseen.bars;
  return {
    targets: [
      atLeast("Scorer on unseen sites, right", 80, right, unseen.cases),
      atMost("Scorer on unseen sites, wrong", 1, wrong, unseen.cases),
      atMost("Scorer on unseen sites, acts when removed", 6, acts, unseen.cases),
    ],
    tables: [
      curve("The scorer on the 12 unseen sites", unseen),
      curve("The scorer on the 12 sites that it was tuned on", tuning),
    ],
  };
}
