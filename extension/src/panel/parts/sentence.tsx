import type { Template } from "../../protocol.ts";

const PARTS: Record<string, string> = { first_word: "first word of ", last_word: "last word of " };

/** A template, with its inputs as chips. */
export function Sentence({ template }: { template: Template }) {
  const parts = typeof template === "string" ? [template] : template;
  return (
    <p>
      {parts.map((part, index) => {
        if (typeof part === "string") return part;
        if ("varies" in part) return "…";
        return (
          <span key={index} class="chip">
            {PARTS[part.format?.as ?? ""]}
            {part.input}
          </span>
        );
      })}
    </p>
  );
}

export function plainly(template: Template): string {
  if (typeof template === "string") return template;
  return template
    .map((part) => (typeof part === "string" ? part : "varies" in part ? "…" : `{${part.input}}`))
    .join("");
}
