import { isOn } from "./site.js";

const SLOW_BUTTON_MS = 500;

const entry = document.getElementById("ctl00_main_frmEntry");
const confirmation = document.getElementById("ctl00_main_frmPost");

/** `keepalive` lets the request outlive the page, which is about to be replaced. */
function post(path, form) {
  const body = new URLSearchParams(new FormData(form));
  fetch(path, { method: "POST", body, keepalive: true, redirect: "manual" }).catch(() => {});
}

// Not debounced: a replay types and sends within milliseconds, and would never meet a delayed save.
if (isOn("autosave")) entry?.addEventListener("input", () => post(entry.dataset.autosave, entry));

// The old mistake: a handler sends the form, and forgets to stop the browser from sending it too.
if (isOn("submits-twice")) {
  confirmation?.addEventListener("submit", ({ submitter }) =>
    post(submitter?.getAttribute("formaction") ?? confirmation.action, confirmation),
  );
}

if (isOn("slow") && confirmation) {
  const submit = confirmation.querySelector(".primary");
  submit.disabled = true;
  setTimeout(() => {
    submit.disabled = false;
  }, SLOW_BUTTON_MS);
}
