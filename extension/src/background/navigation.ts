// Reports where a watched tab goes, and loads the content script there.

import type { NavigationCause } from "../protocol";
import { startIn } from "./early";
import { adopt, disown, frontOf, rootOf, sideOf } from "./family";
import { inject, leavePage } from "./pages";
import { release } from "./session";
import { actedIn, addresses, isAside, isWatched, report, watched } from "./tabs";

type Transition = chrome.webNavigation.WebNavigationTransitionCallbackDetails;

function cause({ transitionType, transitionQualifiers }: Transition): NavigationCause {
  if (transitionQualifiers.includes("forward_back")) return "history";
  if (transitionQualifiers.includes("client_redirect")) return "page";
  const typed = ["typed", "auto_bookmark", "generated", "keyword", "reload"].includes(transitionType);
  return typed || transitionQualifiers.includes("from_address_bar") ? "address" : "page";
}

function isTopOfWatched(details: { tabId: number; frameId: number }): boolean {
  return (
    details.frameId === 0 && isWatched(details.tabId) && frontOf(rootOf(details.tabId)) === details.tabId
  );
}

/** A run sends the content script only to the frames that it needs; a recording can't know which. */
function frameNavigated(details: Transition): void {
  leavePage(details, details.documentId);
  report(details.tabId, { event: "frame_changed" });
  const isSide = details.frameId === 0 && isAside(details.tabId);
  if (isSide || watched.get(rootOf(details.tabId))?.mode === "record")
    inject(details, details.url).catch((): void => {});
}

function navigated(details: Transition, newDocument: boolean): void {
  if (details.frameId === 0 && isWatched(details.tabId) && sideOf(details.tabId) !== undefined) {
    if (cause(details) !== "page" && details.url.startsWith("http"))
      actedIn(details.tabId, details.timeStamp);
    addresses.set(details.tabId, details.url);
  }
  if (!isTopOfWatched(details)) {
    if (newDocument && isWatched(details.tabId)) frameNavigated(details);
    return;
  }
  const { tabId, url, timeStamp } = details;
  if (newDocument) leavePage(details, details.documentId);
  report(tabId, { event: "navigated", url, cause: cause(details), new_document: newDocument, at: timeStamp });
  if (newDocument && url.startsWith("http")) startIn(details);
}

export function listenToNavigation(): void {
  const navigation = chrome.webNavigation;
  navigation.onBeforeNavigate.addListener((details): void => {
    if (isTopOfWatched(details)) report(details.tabId, { event: "loading" });
  });
  navigation.onCommitted.addListener((details): void => navigated(details, true));
  navigation.onHistoryStateUpdated.addListener((details): void => navigated(details, false));
  navigation.onReferenceFragmentUpdated.addListener((details): void => navigated(details, false));
  navigation.onErrorOccurred.addListener((details): void => {
    const { tabId, error } = details;
    if (isTopOfWatched(details))
      report(tabId, { event: "load_failed", error, aborted: error === "net::ERR_ABORTED" });
  });
  navigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, timeStamp }): void => {
    if (isWatched(sourceTabId)) adopt(tabId, sourceTabId);
    report(sourceTabId, { event: "opened", at: timeStamp });
  });
  chrome.tabs.onRemoved.addListener((tab: number): void => {
    const root = rootOf(tab);
    addresses.delete(tab);
    if (root !== tab && sideOf(tab) !== undefined && watched.get(root)?.mode === "run")
      report(root, { event: "closed" });
    if (root !== tab && disown(tab)) report(root, { event: "frame_changed" });
    if (!isWatched(tab)) return;
    report(tab, { event: "closed" });
    void release(tab);
  });
}
