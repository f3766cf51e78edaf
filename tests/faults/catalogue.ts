// Every fault, for the browser tests and for `cargo xtask bench field faults`.

import * as accounts from "./cases/accounts.ts";
import * as approvals from "./cases/approvals.ts";
import * as duplicates from "./cases/duplicates.ts";
import * as edits from "./cases/edits.ts";
import * as gate from "./cases/gate.ts";
import * as heals from "./cases/heals.ts";
import * as helpers from "./cases/helpers.ts";
import * as lateValues from "./cases/late-values.ts";
import * as looking from "./cases/looking.ts";
import * as pagers from "./cases/pagers.ts";
import * as readings from "./cases/readings.ts";
import * as refusals from "./cases/refusals.ts";
import * as rehearsals from "./cases/rehearsals.ts";
import * as secrets from "./cases/secrets.ts";
import * as sheets from "./cases/sheets.ts";
import * as sockets from "./cases/sockets.ts";
import * as tabs from "./cases/tabs.ts";
import * as unchanged from "./cases/unchanged.ts";
import * as undo from "./cases/undo.ts";

const WITH_CASES = [
  refusals,
  rehearsals,
  duplicates,
  approvals,
  heals,
  pagers,
  edits,
  lateValues,
  tabs,
  secrets,
  unchanged,
];

/** Mimic must be right on these. */
export const FAULTS = [...WITH_CASES, readings, sheets, undo].flatMap(({ CASES }) => CASES);

/** The same kinds and their neighbours, so that a fix for one wording doesn't pass for a fix of the kind. */
export const VARIANTS = [...WITH_CASES, sockets, gate, helpers, looking, accounts].flatMap(
  ({ VARIANTS }) => VARIANTS,
);
