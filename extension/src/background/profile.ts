// Tells this browser profile from the user's others, which may be signed in to other accounts.

let known: Promise<string> | undefined;

async function load(): Promise<string> {
  const { profile = crypto.randomUUID() } = await chrome.storage.local.get<{ profile?: string }>("profile");
  await chrome.storage.local.set({ profile });
  return profile;
}

export function profileId(): Promise<string> {
  known ??= load();
  return known;
}
