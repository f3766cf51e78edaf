// While this frame is in a page, the browser refuses every other extension's debugger there.
const frame = document.createElement("iframe");
Object.assign(frame, { hidden: true, src: chrome.runtime.getURL("frame.html") });
document.documentElement.append(frame);
