import type { ReviewStep, Template } from "../../protocol.ts";
import { piecesOf } from "./text-editor.tsx";

/** A template, with its inputs as chips. `values` are the words for each. */
export function Sentence({ template, values }: { template: Template; values: string[] }) {
  const words = values.values();
  const parts = typeof template === "string" ? [template] : template;
  return (
    <p>
      {parts.map((part, index) => {
        if (typeof part === "string") return part;
        if ("varies" in part) return "…";
        return (
          <span key={index} class="chip">
            {words.next().value}
          </span>
        );
      })}
    </p>
  );
}

/** A text that names its inputs in braces, with those as chips. */
export function WithChips({ text }: { text: string }) {
  const show = (piece: string, place: number) =>
    place % 2 === 0 ? (
      piece
    ) : (
      <span key={place} class="chip">
        {piece}
      </span>
    );
  return <span>{piecesOf(text).map(show)}</span>;
}

export function plainly({ sentence, values }: ReviewStep): string {
  if (typeof sentence === "string") return sentence;
  const words = values.values();
  return sentence
    .map((part) => (typeof part === "string" ? part : "varies" in part ? "…" : words.next().value))
    .join("");
}
