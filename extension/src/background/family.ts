// The pop-ups that a watched tab has opened. Whatever happens in one is reported as the tab's own.

const openers = new Map<number, number>();

/** The watched tab that this one belongs to, which is usually itself. */
export function rootOf(tab: number): number {
  return openers.get(tab) ?? tab;
}

export function adopt(popup: number, opener: number): void {
  openers.set(popup, rootOf(opener));
}

export function disown(popup: number): boolean {
  return openers.delete(popup);
}

export function popupsOf(tab: number): number[] {
  return [...openers].filter(([, root]): boolean => root === tab).map(([popup]): number => popup);
}

/** Closes what a row left open. */
export async function closePopups(tab: number): Promise<void> {
  await Promise.all(
    popupsOf(tab).map((popup): Promise<void> => chrome.tabs.remove(popup).catch((): void => {})),
  );
}
