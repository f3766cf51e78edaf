// What a plain recorder keeps of a demonstration: one CSS selector for each thing that was done.

import type { Page } from "@playwright/test";

export type PlainStep = { act: "click" | "enter" | "fill" | "choose"; selector: string; value: string };

export type Recording = { start: string; steps: PlainStep[] };

const MARK = "plain-recorder ";

/** Runs in the page. A selector is the path from the nearest id, by tag, class and position. */
function listen(mark: string): void {
  const selectorOf = (element: Element): string => {
    if (element.id) return `#${CSS.escape(element.id)}`;
    const parent = element.parentElement;
    if (!parent || element === document.body) return element.localName;
    const own = [element.localName, ...[...element.classList].slice(0, 1).map(CSS.escape)].join(".");
    const siblings = [...parent.children];
    const place = siblings.filter(({ localName }) => localName === element.localName).indexOf(element) + 1;
    const alone = siblings.filter((sibling) => sibling.matches(own)).length === 1;
    return `${selectorOf(parent)} ${own}${alone ? "" : `:nth-of-type(${place})`}`;
  };
  const keep = (act: string, element: Element, value = "") =>
    console.debug(mark + JSON.stringify({ act, selector: selectorOf(element), value }));
  const onClick = ({ target, detail }: MouseEvent) => {
    const element = target as Element;
    // Enter in a form, and a click on a label, each cause a click that nobody made.
    if (detail > 0) keep("click", element.closest("a, button, label") ?? element);
  };
  const onInput = ({ target }: Event) => {
    const field = target as HTMLInputElement;
    if (target instanceof HTMLSelectElement) keep("choose", target, target.selectedOptions[0].label);
    else if (!["checkbox", "radio"].includes(field.type)) keep("fill", field, field.value);
  };
  addEventListener("click", onClick, true);
  addEventListener("input", onInput, true);
  addEventListener("keydown", ({ key, target }) => key === "Enter" && keep("enter", target as Element), true);
}

/** `page` should be a tab of its own, since the listeners stay. */
export async function record(page: Page, demonstrate: () => Promise<void>): Promise<Recording> {
  const [start, steps] = [page.url(), [] as PlainStep[]];
  page.on("console", (message) => {
    if (!message.text().startsWith(MARK)) return;
    const step: PlainStep = JSON.parse(message.text().slice(MARK.length));
    const last = steps.at(-1);
    if (step.value && last?.act === step.act && last.selector === step.selector) steps.pop();
    steps.push(step);
  });
  await page.addInitScript(listen, MARK);
  await page.evaluate(listen, MARK);
  await demonstrate();
  return { start, steps };
}
