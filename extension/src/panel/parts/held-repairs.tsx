import { Check } from "lucide-preact";
import type { HeldRepairs } from "../../protocol.ts";
import { Diff } from "./diff.tsx";
import { HealCard } from "./heal-card.tsx";

type Props = { held: HeldRepairs; disabled: boolean; onDecide(approve: boolean): void };

export function Held({ held, disabled, onDecide }: Props) {
  return (
    <section class="card question" aria-label="Waiting for your approval">
      <h2>Waiting for your approval</h2>
      <p>{held.reason}</p>
      {held.heals.map((heal, index) => (
        <HealCard key={index} title="Proposed repair" heal={heal} />
      ))}
      <Diff diff={held.diff} />
      <div class="line">
        <button type="button" disabled={disabled} onClick={() => onDecide(false)}>
          Discard
        </button>
        <button type="button" class="primary" disabled={disabled} onClick={() => onDecide(true)}>
          <Check /> Approve
        </button>
      </div>
    </section>
  );
}
