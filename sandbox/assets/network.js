import { isOn } from "./site.js";

const HEARTBEAT_MS = 2000;
const SLOW_BUTTON_MS = 500;
const TOAST_MS = 6000;
const CONFIRMATIONS = {
  sent: "Message sent to",
  draft: "Draft saved for",
  deleted: "Deleted your conversation with",
};

const byId = (id) => document.getElementById(id);
let toastTimer;

function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
}

function memberShownIn(record) {
  const text = (selector) => record.querySelector(selector).textContent;
  return {
    id: record.dataset.memberId,
    name: text(".name"),
    title: text(".title"),
    company: text(".company"),
  };
}

function openComposer(chosen) {
  const dialog = byId("compose");
  const form = byId("compose-form");
  const standIn = dialog.dataset.recent && JSON.parse(dialog.dataset.recent);
  const shown = isOn("opens-other-record") ? standIn : chosen;
  byId("compose-name").textContent = shown.name;
  byId("compose-title").textContent = shown.title;
  byId("compose-company").textContent = shown.company;
  byId("compose-error").textContent = "";
  form.elements.recipient_id.value = (standIn ?? chosen).id;
  hideToast();
  dialog.showModal();
  form.querySelector("textarea")?.focus();

  if (isOn("slow")) {
    const submit = form.querySelector("[type=submit]");
    submit.disabled = true;
    setTimeout(() => {
      submit.disabled = false;
    }, SLOW_BUTTON_MS);
  }
}

function closeComposer() {
  byId("compose-form").reset();
  byId("compose").close();
}

function hideToast() {
  clearTimeout(toastTimer);
  byId("toast").textContent = "";
}

function confirmAndClose(state) {
  closeComposer();
  byId("toast").textContent = `${CONFIRMATIONS[state]} ${byId("compose-name").textContent}`;
  toastTimer = setTimeout(hideToast, TOAST_MS);
}

async function write(path, body) {
  const submit = byId("compose-form").querySelector("[type=submit]");
  submit.disabled = true;
  byId("compose-error").textContent = "";
  try {
    const requests = [post(path, body)];
    if (isOn("submits-twice")) requests.push(post(path, body));
    const response = await Promise.any(requests);
    if (response.status === 401) {
      location.reload();
      return;
    }
    const answer = await response.json();
    if (answer.ok) confirmAndClose(answer.state);
    else if (isOn(`banner-despite-${response.status}`)) confirmAndClose("sent");
    else byId("compose-error").textContent = answer.error;
  } catch {
    byId("compose-error").textContent = "We couldn't reach Kithline. Check your connection.";
  } finally {
    submit.disabled = false;
  }
}

const formValues = () => Object.fromEntries(new FormData(byId("compose-form")));

// Listeners are on the document because the list and its dialog can arrive after the page.
document.addEventListener("click", ({ target }) => {
  if (target.closest(".message")) openComposer(memberShownIn(target.closest("[data-member-id]")));
  else if (target.closest("#compose .close")) closeComposer();
  else if (target.closest("#compose .danger")) {
    write("/network/api/conversations/delete", { recipient_id: formValues().recipient_id });
  }
});

document.addEventListener("submit", (event) => {
  if (event.target.id !== "compose-form") return;
  event.preventDefault();
  write(event.target.action, { ...formValues(), client_ref: crypto.randomUUID() });
});

// Not debounced: a replay types and sends within milliseconds, and would never meet a delayed save.
document.addEventListener("input", ({ target }) => {
  if (isOn("autosave") && target.closest("#compose"))
    post("/network/api/drafts", formValues()).catch(() => {});
});

if (document.querySelector(".topbar")) {
  const heartbeat = () => post("/network/api/presence", { state: "active", at: Date.now() }).catch(() => {});
  heartbeat();
  setInterval(heartbeat, HEARTBEAT_MS);
}
