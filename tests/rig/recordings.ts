// The sandbox's task, as other tools record it.

import type { Lead, Sandbox } from "./sandbox.ts";

/** From Chrome's Recorder. The card is named by its id, which is right for this lead alone. */
export function recorderFlow(sandbox: Sandbox, lead: Lead): string {
  const on = (type: string, selectors: string[], more = {}) => ({
    type,
    target: "main",
    selectors: selectors.map((selector) => [selector]),
    ...more,
  });
  const steps = [
    {
      type: "setViewport",
      width: 1280,
      height: 800,
      deviceScaleFactor: 1,
      isMobile: false,
      hasTouch: false,
      isLandscape: false,
    },
    { type: "navigate", url: `${sandbox.url}/network/search` },
    on("click", ["aria/Search people", "#people-search"]),
    on("change", ["aria/Search people", "#people-search"], { value: lead.name }),
    { type: "keyDown", target: "main", key: "Enter" },
    { type: "keyUp", target: "main", key: "Enter" },
    on("click", ['aria/Message[role="button"]', `[data-member-id="${lead.record_id}"] button`]),
    on("change", ["#gone", 'xpath///*[@id="message-body"]'], { value: lead.note }),
    on("click", ["text/Send", "#send-button"]),
  ];
  return sandbox.rig.file("flow.json", JSON.stringify({ title: "Recorded", steps }));
}

export function sideProject(sandbox: Sandbox): string {
  const variable = (name: string) => `\${${name}}`;
  const commands = [
    ["open", "/network/sign-in"],
    ["setWindowSize", "1280x800"],
    ["type", "id=email", "sam.rivera@example.test"],
    ["type", "id=password", "tulip-Harbor-4471"],
    ["click", "id=sign-in"],
    ["type", "name=q", variable("Name")],
    ["sendKeys", "name=q", variable("KEY_ENTER")],
    ["click", `xpath=//li[.//a[.='${variable("Name")}']][.//p[.='${variable("Company")}']]//button`],
    [
      "type",
      "css=#message-body",
      `Hi ${variable("First name")}, I enjoyed your post on ${variable("Topic")}. Could we talk next week?`,
    ],
    ["click", "id=send-button"],
  ].map(([command, target, value = ""]) => ({ command, target, targets: [], value }));
  return sandbox.rig.file(
    "flow.side",
    JSON.stringify({ version: "2.0", url: sandbox.url, tests: [{ name: "From the IDE", commands }] }),
  );
}
