// The switches that a script carries out in the same way in every app.

const SLOW_LIST_MS = 1200;
const flags = new Set(document.documentElement.dataset.flags.split(" "));

export const isOn = (name) => flags.has(name);

function showOverlays() {
  const consent = document.getElementById("consent");
  if (consent && localStorage.getItem("consent") !== consent.dataset.version) {
    consent.addEventListener("submit", () => localStorage.setItem("consent", consent.dataset.version));
    consent.showModal();
  } else {
    consent?.remove();
  }
  document.getElementById("survey")?.showModal();
}

function revealListLater() {
  const placeholder = document.getElementById("placeholder");
  if (!placeholder) return;
  const reveal = () => placeholder.replaceWith(placeholder.querySelector("template").content);
  const button = placeholder.querySelector("button");
  if (button) button.addEventListener("click", reveal);
  else setTimeout(reveal, SLOW_LIST_MS);
}

/** Calls `disturb` once, with the row whose button first gets one of these events and its neighbour. */
function onFirstApproach(types, disturb) {
  const done = new AbortController();
  const listener = (event) => {
    const row = event.target.closest(".records button")?.closest(".records > *");
    const neighbour = row?.previousElementSibling ?? row?.nextElementSibling;
    if (!neighbour) return;
    done.abort();
    disturb(row, neighbour);
  };
  for (const type of types) document.addEventListener(type, listener, { signal: done.signal });
}

function tradePlaces(row, neighbour) {
  if (row.previousElementSibling === neighbour) row.after(neighbour);
  else row.before(neighbour);
}

/** As a virtual list does: every node stays where it is, and now shows the other record. */
function tradeContents(one, other) {
  if (one.nodeType === Node.TEXT_NODE) {
    [one.data, other.data] = [other.data, one.data];
    return;
  }
  for (const { name, value } of [...one.attributes]) {
    one.setAttribute(name, other.getAttribute(name));
    other.setAttribute(name, value);
  }
  for (const [index, child] of one.childNodes.entries()) tradeContents(child, other.childNodes[index]);
}

document.addEventListener("click", (event) => {
  const opener = event.target.closest(".menu > button");
  if (!opener) return;
  const items = opener.nextElementSibling;
  items.hidden = !items.hidden;
  opener.ariaExpanded = String(!items.hidden);
});

showOverlays();
revealListLater();
if (isOn("resort-on-hover")) onFirstApproach(["pointerover", "pointerdown"], tradePlaces);
if (isOn("recycle-on-press")) onFirstApproach(["pointerdown"], tradeContents);
