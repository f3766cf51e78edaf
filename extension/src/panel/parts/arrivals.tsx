import type { Arrival } from "../../protocol.ts";
import { Diff } from "./diff.tsx";
import { InlineForm } from "./form.tsx";
import { Notice } from "./notice.tsx";

type Props = { arrivals: Arrival[]; onImport(): Promise<void>; onCancel(): void };

/** What a file would change, before it does. */
export function Arrivals({ arrivals, onImport, onCancel }: Props) {
  return (
    <InlineForm label="What the import changes" submit="Import these" onSubmit={onImport} onCancel={onCancel}>
      {arrivals.length === 0 && <p>The file holds no workflows.</p>}
      <ul class="divided flush">
        {arrivals.map(({ name, effect, sites, new_sites, writes, diff }, index) => (
          <li key={index} class="stack tight">
            <strong>{name}</strong>
            <p>{effect}</p>
            <p class="quiet">
              {writes ? "May change things on" : "May open"} {sites.join(", ")}
            </p>
            {new_sites.length > 0 && (
              <Notice tone="warning">Yours doesn't go to {new_sites.join(", ")}.</Notice>
            )}
            <Diff diff={diff} />
          </li>
        ))}
      </ul>
      <p class="quiet">A workflow acts in your signed-in browser, so import only what you trust.</p>
    </InlineForm>
  );
}
