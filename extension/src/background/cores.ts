// Which build of the core a site's pages can run.

/** Origins whose policy refuses WebAssembly. Each refusal is reported to the site, so it is asked once. */
const refusing: Promise<Set<string>> = chrome.storage.local
  .get<{ refusing?: string[] }>("refusing")
  .then((stored): Set<string> => new Set(stored.refusing));

export const TRANSLATION = "core-js.js";

export async function coreFor(url: string): Promise<string> {
  // A frame without an address has its parent's policy.
  const refuses = !url.startsWith("http") || (await refusing).has(new URL(url).origin);
  return refuses ? TRANSLATION : "core-wasm.js";
}

export async function noteRefusal(url: string): Promise<void> {
  const origins = await refusing;
  origins.add(new URL(url).origin);
  void chrome.storage.local.set({ refusing: [...origins] });
}
