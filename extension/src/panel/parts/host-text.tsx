import type { ComponentChildren } from "preact";
import { t } from "../../text.ts";

/** The words of a sheet or a page. */
const QUOTED = /"[^"]*"|“[^”]*”/g;

/** The sentences that are for everyone. The program puts commands, requests and the like between backticks. */
export function plainPart(text = ""): string {
  const sentences = [...new Intl.Segmenter("en", { granularity: "sentence" }).segment(text)];
  const plain = sentences.filter(({ segment }) => !segment.replace(QUOTED, "").includes("`"));
  return plain
    .map(({ segment }) => segment)
    .join("")
    .trim();
}

export function Details({ children }: { children: ComponentChildren }) {
  return (
    <details class="details">
      <summary>{t("details")}</summary>
      <div class="stack tight">{children}</div>
    </details>
  );
}

/** A message of the program's. `otherwise` stands in if all of it belongs under Details. */
export function HostText({ text, otherwise }: { text: string; otherwise?: string }) {
  const plain = plainPart(text);
  if (plain === text.trim()) return <p>{text}</p>;
  return (
    <>
      <p>{plain || otherwise}</p>
      <Details>{text}</Details>
    </>
  );
}
