// On a test's order, puts a frame into the active tab, as password managers do. The browser then ends
// every other extension's debugger session there. The test adds server.json, with the address to ask.

const PATIENCE_MS = 2000;

function addFrame() {
  if (document.getElementById("passwords")) return;
  const frame = document.createElement("iframe");
  Object.assign(frame, { id: "passwords", hidden: true, src: chrome.runtime.getURL("frame.html") });
  document.documentElement.append(frame);
}

async function isDebugged(tabId) {
  return (await chrome.debugger.getTargets()).some((target) => target.tabId === tabId && target.attached);
}

/** Whether there was a session and it ended. A page that is just being left takes the frame with it. */
async function endSession() {
  const [{ id: tabId }] = await chrome.tabs.query({ active: true });
  if (!(await isDebugged(tabId))) return false;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; ) {
    const injection = { target: { tabId }, func: addFrame, injectImmediately: true };
    await chrome.scripting.executeScript(injection).catch(() => {});
    if (!(await isDebugged(tabId))) return true;
  }
  return false;
}

async function serve() {
  const { url } = await (await fetch("server.json")).json();
  for (;;) {
    // Calling an extension API keeps this worker alive.
    await chrome.runtime.getPlatformInfo();
    if ((await (await fetch(`${url}/order`, { method: "POST" })).text()) === "frame") {
      await fetch(`${url}/result`, { method: "POST", body: String(await endSession()) });
    }
  }
}

// The listener makes the browser start this worker in a profile that already knows it.
chrome.runtime.onStartup.addListener(() => {});
serve();
