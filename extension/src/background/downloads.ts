// Ties downloads to the watched tab that asked for them. The browser itself doesn't say which that was.

import { isDebugged } from "./debugger";
import { frontOf, rootOf } from "./family";
import { addresses, report, watched } from "./tabs";

const REMEMBERED = 50;

/** The tab that last asked for each address. */
const asked = new Map<string, number>();
/** Downloads that have been reported and haven't ended, by address. */
const begun = new Map<string, { id: number; tab: number }>();
/** The address of the PDF that each watched tab last showed. It may hold a token, so it stays here. */
const shown = new Map<number, string>();
let lastId = 0;

export function noteRequest(tab: number, url: string): void {
  asked.delete(url);
  asked.set(url, rootOf(tab));
  for (const old of [...asked.keys()].slice(0, -REMEMBERED)) asked.delete(old);
}

export function noteFile(tab: number, url: string, at: number): void {
  shown.set(rootOf(tab), url);
  report(tab, { event: "shows_file", name: lastPart(new URL(url).pathname), at });
}

export function begin(tab: number, url: string, name: string, at: number = Date.now()): void {
  if (begun.has(url)) return;
  begun.set(url, { id: ++lastId, tab: rootOf(tab) });
  report(tab, { event: "download", id: lastId, name, at });
}

export async function downloadShown(tab: number): Promise<void> {
  const url = shown.get(tab) ?? "";
  noteRequest(tab, url);
  await chrome.downloads.download({ url, saveAs: false, conflictAction: "uniquify" });
}

function lastPart(path: string): string {
  return path.split(/[/\\]/).at(-1) ?? "";
}

function ownerOf({ url, finalUrl, referrer }: chrome.downloads.DownloadItem): number | undefined {
  // Without the debugger, all that is known of a file that a script made is its site.
  const from = URL.parse(url.startsWith("blob:") ? url : referrer)?.origin;
  const made = (tab: number): boolean =>
    !isDebugged(frontOf(tab)) && URL.parse(addresses.get(frontOf(tab)) ?? "")?.origin === from;
  return asked.get(url) ?? asked.get(finalUrl) ?? [...watched.keys()].find(made);
}

async function changed({ id, state, filename }: chrome.downloads.DownloadDelta): Promise<void> {
  const [item] = watched.size > 0 && (state || filename) ? await chrome.downloads.search({ id }) : [];
  if (!item) return;
  const url = begun.has(item.finalUrl) ? item.finalUrl : item.url;
  const owner = ownerOf(item);
  if (owner !== undefined && filename) begin(owner, url, lastPart(item.filename), Date.parse(item.startTime));
  const download = begun.get(url);
  if (!download || !state || item.state === "in_progress") return;
  begun.delete(url);
  report(download.tab, {
    event: "downloaded",
    id: download.id,
    path: item.state === "complete" ? item.filename : null,
  });
}

export function forgetDownloads(): void {
  for (const known of [asked, begun, shown]) known.clear();
}

export function listenToDownloads(): void {
  let queue: Promise<void> = Promise.resolve();
  chrome.downloads.onChanged.addListener((delta): void => {
    queue = queue.then((): Promise<void> => changed(delta)).catch((): void => {});
  });
}
