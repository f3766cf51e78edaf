// The tabs that belong to a watched one: its pop-ups, and the side tabs in which the same task goes on.
// Whatever happens in one is reported as the watched tab's own.

const openers = new Map<number, number>();
/** Each watched tab's sides by number. Side 0 is itself. */
const sides = new Map<number, number[]>();
/** The side that each watched tab stands for at present. */
const fronts = new Map<number, number>();

/** The watched tab that this one belongs to, which is usually itself. */
export function rootOf(tab: number): number {
  return openers.get(tab) ?? tab;
}

/** Undefined for a pop-up. */
export function sideOf(tab: number): number | undefined {
  const side = (sides.get(rootOf(tab)) ?? [rootOf(tab)]).indexOf(tab);
  return side < 0 ? undefined : side;
}

export function tabAt(root: number, side: number): number | undefined {
  return (sides.get(root) ?? [root])[side];
}

export function frontOf(root: number): number {
  return fronts.get(root) ?? root;
}

export function bringForward(tab: number): void {
  fronts.set(rootOf(tab), tab);
}

export function adopt(popup: number, opener: number): void {
  // A new tab can come to the front before the browser says who opened it.
  const side = openers.has(popup) ? sideOf(popup) : undefined;
  if (side) delete sides.get(rootOf(popup))?.[side];
  openers.set(popup, rootOf(opener));
}

export function addSide(root: number, tab: number, side?: number): void {
  const all = sides.get(root) ?? [root];
  all[side ?? all.length] = tab;
  sides.set(root, all);
  openers.set(tab, root);
}

export function disown(tab: number): boolean {
  if (frontOf(rootOf(tab)) === tab) fronts.delete(rootOf(tab));
  sides.delete(tab);
  return openers.delete(tab);
}

/** Its pop-ups and side tabs. */
export function membersOf(tab: number): number[] {
  return [...openers].filter(([, root]): boolean => root === tab).map(([member]): number => member);
}

export function popupsOf(tab: number): number[] {
  return membersOf(tab).filter((member): boolean => sideOf(member) === undefined);
}

export async function close(tabs: number[]): Promise<void> {
  await Promise.all(tabs.map((tab): Promise<void> => chrome.tabs.remove(tab).catch((): void => {})));
}
