// The sandbox's task, taught once: where most tests begin.

import type { Browser } from "./browser.ts";
import type { Sandbox } from "./sandbox.ts";

export const MESSAGE_LEADS = "Message leads";

/** Signs in and records a note to the first lead from the command line. Gives what saving printed. */
export function teachMessaging(browser: Browser, sandbox: Sandbox): Promise<string> {
  return browser.visit(async ({ page }) => {
    await sandbox.signIn(page);
    const sheet = sandbox.sheet(sandbox.leads);
    return browser.home.teach(MESSAGE_LEADS, sheet, () => sandbox.message(page, sandbox.leads[0]));
  });
}
