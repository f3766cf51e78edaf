// Tells the user about a run while they look elsewhere. There is one notification at most.

const ID = "run";

export async function notify(title: string, message: string): Promise<void> {
  await chrome.notifications.clear(ID);
  await chrome.notifications.create(ID, { type: "basic", iconUrl: "icons/128.png", title, message });
}

export function listenToNotifications(): void {
  chrome.notifications.onClicked.addListener((): void => {
    void chrome.notifications.clear(ID);
    // The panel opens only on the user's gesture, which an `await` would spend.
    chrome.windows.getLastFocused(({ id: windowId = chrome.windows.WINDOW_ID_CURRENT }): void => {
      chrome.sidePanel.open({ windowId }).catch((): void => {});
      void chrome.windows.update(windowId, { focused: true });
    });
  });
}
