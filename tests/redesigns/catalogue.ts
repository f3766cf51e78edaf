import { CONTROLS } from "./controls.ts";
import { FLOWS } from "./flows.ts";

export const REDESIGNS = [...CONTROLS, ...FLOWS];
