// Reports where a watched tab goes, and loads the content script there.

import type { NavigationCause } from "../protocol";
import { inject, leavePage } from "./pages";
import { release } from "./session";
import { isWatched, report } from "./tabs";

type Transition = chrome.webNavigation.WebNavigationTransitionCallbackDetails;

function cause({ transitionType, transitionQualifiers }: Transition): NavigationCause {
  if (transitionQualifiers.includes("forward_back")) return "history";
  if (transitionQualifiers.includes("client_redirect")) return "page";
  const typed = ["typed", "auto_bookmark", "generated", "keyword", "reload"].includes(transitionType);
  return typed || transitionQualifiers.includes("from_address_bar") ? "address" : "page";
}

function isTopOfWatched(details: { tabId: number; frameId: number }): boolean {
  return details.frameId === 0 && isWatched(details.tabId);
}

function navigated(details: Transition, newDocument: boolean): void {
  if (!isTopOfWatched(details)) return;
  const { tabId, url, timeStamp } = details;
  if (newDocument) leavePage(tabId, details.documentId);
  report(tabId, { event: "navigated", url, cause: cause(details), new_document: newDocument, at: timeStamp });
  // A page that is left at once, or that no extension may enter, simply never becomes ready.
  if (newDocument && url.startsWith("http")) inject(tabId, url).catch((): void => {});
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
  navigation.onCreatedNavigationTarget.addListener(({ sourceTabId, timeStamp }): void => {
    report(sourceTabId, { event: "opened", at: timeStamp });
  });
  chrome.tabs.onRemoved.addListener((tab: number): void => {
    if (!isWatched(tab)) return;
    report(tab, { event: "closed" });
    void release(tab);
  });
}
