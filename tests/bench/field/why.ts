/** Prints steps and reasons, if `WHY` is set. */
export function why(text: string): void {
  if (process.env.WHY && text.trim()) console.log(text.trim());
}
