// The service worker: a relay between the host, the panel and the browser's own interfaces.

import { execute } from "./commands";
import { listenToDebugger } from "./debugger";
import { listenToDownloads } from "./downloads";
import { acceptEarly } from "./early";
import { connectHost, onHostLink, onHostMessage, sendToHost } from "./host";
import { listenToNavigation } from "./navigation";
import { listenToNotifications } from "./notifications";
import { acceptPage } from "./pages";
import { acceptPanel, forwardToPanels, showLink } from "./panels";
import { releaseAll } from "./session";
import { listenToSwitching } from "./sides";
import { isWatched } from "./tabs";

onHostMessage((message): void => {
  if (message.type === "command") void execute(message.id, message.command);
  else forwardToPanels(message);
});

onHostLink((connected: boolean, problem: string): void => {
  if (!connected) void releaseAll();
  showLink(connected, problem);
});

chrome.runtime.onConnect.addListener((port: chrome.runtime.Port): void => {
  // A content script runs inside a web page, so only the extension's own pages may call the host.
  if (port.sender?.origin === location.origin) acceptPanel(port);
  else if (port.name === "early") acceptEarly(port);
  else acceptPage(port);
});

chrome.runtime.onMessage.addListener((_message: unknown, sender, respond): void => {
  respond(isWatched(sender.tab?.id));
});

chrome.windows.onFocusChanged.addListener((windowId: number): void => {
  if (windowId !== chrome.windows.WINDOW_ID_NONE) sendToHost({ type: "focused" });
});

// These listeners make the browser start this worker, so that the command line finds a host.
chrome.runtime.onStartup.addListener(connectHost);
chrome.alarms.onAlarm.addListener(connectHost);
void chrome.alarms.create("host", { periodInMinutes: 0.5 });

listenToNavigation();
listenToDebugger();
listenToDownloads();
listenToSwitching();
listenToNotifications();
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
// A worker that was killed leaves its badge, stub and blocking rules behind.
void releaseAll().finally(connectHost);
