// Follows the person into other tabs while recording, and opens tabs of its own for them in a run.

import { addSide, bringForward, rootOf, tabAt } from "./family";
import { injectEverywhere } from "./pages";
import { watchRequests } from "./requests";
import { addresses, isWatched, watched } from "./tabs";

export async function switchTo(root: number, side: number): Promise<{ tab: number; url: string }> {
  let tab = tabAt(root, side);
  if (tab === undefined) {
    const { windowId } = await chrome.tabs.get(root);
    tab = (await chrome.tabs.create({ url: "about:blank", active: false, windowId })).id ?? root;
    addSide(root, tab, side);
  }
  bringForward(tab);
  return { tab: root, url: watched.get(root)?.filter.url(addresses.get(tab) ?? "about:blank") ?? "" };
}

async function follow(tab: chrome.tabs.Tab | undefined): Promise<void> {
  const [root, session] = [...watched].find(([, { mode }]): boolean => mode === "record") ?? [];
  if (root === undefined || !session || tab?.id === undefined || tab.url?.startsWith(location.origin)) return;
  session.visible = tab.id;
  if (isWatched(tab.id) || rootOf(tab.id) !== tab.id) return;
  addSide(root, tab.id);
  addresses.set(tab.id, tab.url ?? "");
  watchRequests(tab.id, tab.url ?? "");
  if (tab.url?.startsWith("http")) await injectEverywhere(tab.id, tab.url);
}

export function listenToSwitching(): void {
  const ignore = (): void => {};
  chrome.tabs.onActivated.addListener(({ tabId }): void => {
    if (watched.size > 0) chrome.tabs.get(tabId).then(follow).catch(ignore);
  });
  chrome.windows.onFocusChanged.addListener((windowId: number): void => {
    if (watched.size === 0 || windowId === chrome.windows.WINDOW_ID_NONE) return;
    chrome.tabs
      .query({ windowId, active: true })
      .then(([tab]): Promise<void> => follow(tab))
      .catch(ignore);
  });
}
