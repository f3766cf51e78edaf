import { homedir } from "node:os";
import { join } from "node:path";

/** Where apps and libraries are installed. The scripts in tests/apps have the same default. */
export const APPS_HOME =
  process.env.APPS_HOME || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "mimic-test-apps");
