import { Crosshair } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Keep, Kind } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { call } from "../host.ts";
import { Notice, Problem } from "./notice.tsx";

/** Names a value, which the next click in the page then points at. */
export function KeepValue({ pointing }: { pointing: boolean }) {
  const [keep, setKeep] = useState<Keep>();
  const asking = useAttempt();
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    form.current?.querySelector("input")?.focus();
    form.current?.scrollIntoView({ block: "nearest" });
  }, [keep === undefined]);
  const ask = (wanted: Keep | null): void =>
    asking.start(async () => {
      await call({ call: "record_keep", keep: wanted });
      setKeep(undefined);
    });

  if (pointing) {
    return (
      <Notice tone="info">
        <p>Click the value in the page. That click won't reach the site.</p>
        <button type="button" class="small" onClick={() => ask(null)}>
          Cancel
        </button>
      </Notice>
    );
  }
  if (!keep) {
    return (
      <button type="button" class="small" onClick={() => setKeep({ name: "", kind: null, all: false })}>
        <Crosshair /> Keep a value
      </button>
    );
  }
  return (
    <form
      ref={form}
      class="card stack"
      aria-label="Keep a value"
      onSubmit={(event) => {
        event.preventDefault();
        ask(keep);
      }}
    >
      <label class="field">
        Its column in the results
        <input
          type="text"
          required
          placeholder="For example: Balance"
          value={keep.name}
          onInput={({ currentTarget }) => setKeep({ ...keep, name: currentTarget.value })}
        />
      </label>
      <label class="field">
        Kind
        <select
          onChange={({ currentTarget }) =>
            setKeep({ ...keep, kind: (currentTarget.value || null) as Kind | null })
          }
        >
          <option value="">Let Mimic tell</option>
          <option value="text">Text</option>
          <option value="number">Number</option>
          <option value="date">Date</option>
        </select>
      </label>
      <label class="line">
        <input
          type="checkbox"
          checked={keep.all}
          onChange={({ currentTarget }) => setKeep({ ...keep, all: currentTarget.checked })}
        />
        From every item of its list, on all pages
      </label>
      <Problem text={asking.problem} />
      <div class="line">
        <button type="button" onClick={() => setKeep(undefined)}>
          Cancel
        </button>
        <button type="submit" class="grow" disabled={asking.busy}>
          <Crosshair /> Point at it
        </button>
      </div>
    </form>
  );
}
