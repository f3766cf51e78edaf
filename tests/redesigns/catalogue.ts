import { CONTROLS } from "./controls.ts";
import { FLOWS } from "./flows.ts";
import { RECORDS } from "./records.ts";

export const REDESIGNS = [...CONTROLS, ...FLOWS, ...RECORDS];
