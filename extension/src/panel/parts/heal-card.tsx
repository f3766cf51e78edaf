import { Wrench } from "lucide-preact";
import type { Heal } from "../../protocol.ts";
import { HEALERS } from "../wording.ts";

export function HealCard({ title, heal }: { title: string; heal: Heal & { reason?: string } }) {
  return (
    <article class="heal" aria-label={title}>
      <p class="line">
        <Wrench /> <strong>{title}</strong>
      </p>
      <dl>
        <dt>Before</dt>
        <dd>{heal.from}</dd>
        <dt>After</dt>
        <dd>{heal.to}</dd>
      </dl>
      {heal.reason && <p>{heal.reason}</p>}
      <p class="quiet">
        {HEALERS[heal.by]}, {Math.round(heal.confidence * 100)}% sure
      </p>
    </article>
  );
}
