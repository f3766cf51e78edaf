import { ChevronLeft, ChevronRight } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Reason } from "../../protocol.ts";
import { type Feed, type FeedRow, needsAttention } from "../feed.ts";
import { EVIDENCE, figure, STATUSES } from "../wording.ts";
import { NearMatches } from "./near-matches.tsx";
import { ShowRow } from "./show-row.tsx";

/** Only one page of rows is ever in the document, however long the sheet is. */
const PAGE = 50;

/** Rows that are halted, though nothing went wrong. */
const UNUSUAL: Partial<Record<Reason, string>> = {
  dry_run: "Rehearsed",
  not_run: "Not run",
  undone: "Undone",
};

type Settle = (row: number, done: boolean) => void;

type Show = (line: number, label: string) => Promise<void>;
type Props = { feed: Feed; running: boolean; onSettle: Settle; onShow?: Show };

export function RowList({ feed, running, onSettle, onShow }: Props) {
  const [filtered, setFiltered] = useState(false);
  const [wantedPage, setPage] = useState(0);
  const troubled = feed.counts.halted + feed.counts.uncertain - feed.rehearsed - feed.unreached - feed.undone;
  const onlyTroubled = filtered && troubled > 0;
  const rows = feed.rows.filter((row): row is FeedRow => !!row && (!onlyTroubled || needsAttention(row)));
  // During a run the newest result comes first, where it can be seen without scrolling.
  if (running) rows.reverse();
  const lastPage = Math.max(0, Math.ceil(rows.length / PAGE) - 1);
  const page = Math.min(wantedPage, lastPage);
  const shown = rows.slice(page * PAGE, (page + 1) * PAGE);
  if (shown.length === 0) return null;

  return (
    <section>
      <div class="line">
        <h2 class="grow">{running ? "Latest rows" : "Rows"}</h2>
        {troubled > 0 && (
          <label class="line">
            <input
              type="checkbox"
              checked={filtered}
              onChange={({ currentTarget }) => {
                setFiltered(currentTarget.checked);
                setPage(0);
              }}
            />
            Problems only
          </label>
        )}
      </div>
      <ol class="card divided" aria-label="Rows">
        {shown.map((row) => (
          <Row
            key={row.row}
            run={feed.run}
            row={row}
            onSettle={running ? undefined : onSettle}
            onShow={onShow}
          />
        ))}
      </ol>
      {lastPage > 0 && (
        <nav class="line pager" aria-label="Pages of rows">
          <button
            type="button"
            class="icon"
            aria-label="Previous page"
            disabled={page === 0}
            onClick={() => setPage(page - 1)}
          >
            <ChevronLeft />
          </button>
          <span class="quiet">
            {figure(page * PAGE + 1)}–{figure(page * PAGE + shown.length)} of {figure(rows.length)}
          </span>
          <button
            type="button"
            class="icon"
            aria-label="Next page"
            disabled={page === lastPage}
            onClick={() => setPage(page + 1)}
          >
            <ChevronRight />
          </button>
        </nav>
      )}
    </section>
  );
}

function Row({
  run,
  row,
  onSettle,
  onShow,
}: {
  run: string;
  row: FeedRow;
  onSettle?: Settle;
  onShow?: Show;
}) {
  const rehearsed = row.reason === "dry_run";
  const name = `Row ${row.line ?? "…"}`;
  const unreached = row.reason === "not_run";
  const unusual = row.reason && UNUSUAL[row.reason];
  const detail = row.message || (row.evidence && EVIDENCE[row.evidence]);
  const canBeDone = needsAttention(row) && row.reason !== "irreversible";
  const canBeToDo = row.status === "uncertain" || row.evidence === "person";
  return (
    <li class="row stack tight">
      <div class="line">
        <p class="grow">
          <span class="quiet whole">{name}</span> <strong>{row.label}</strong>
        </p>
        <span class={`tag ${unusual ? "" : row.status}`}>{unusual ?? STATUSES[row.status]}</span>
      </div>
      {row.outcome && (
        <p>
          {row.outcome}
          {row.to_do && ": still to do"}
        </p>
      )}
      {detail && !unreached && <p class={canBeDone ? "" : "quiet"}>{detail}</p>}
      {row.writes?.map((write, index) => (
        <p key={index} class="quiet">
          {rehearsed ? "Would send" : "Went out"}: <code>{write}</code>
        </p>
      ))}
      {Object.entries(row.before ?? {}).map(([field, value]) => (
        <p key={field} class="quiet">
          {field} was {value ? `“${value}”` : "empty"}.
        </p>
      ))}
      {Object.entries(row.outputs).map(([output, value]) => (
        <p key={output}>
          <span class="quiet">{output}:</span> {[value].flat().join("; ")}
        </p>
      ))}
      {row.wanted && <NearMatches run={run} row={row} />}
      {onShow && canBeDone && row.status === "halted" && !row.resembles && (
        <ShowRow onShow={() => onShow(row.line ?? 0, row.label ?? "")} />
      )}
      {onSettle && (canBeDone || canBeToDo) && (
        <fieldset class="line wrap" aria-label={`Mark ${name.toLowerCase()} as`}>
          <span class="quiet">{row.status === "halted" ? "Did it by hand? Mark it" : "Mark it"}</span>
          {canBeDone && (
            <button type="button" class="small" onClick={() => onSettle(row.row, true)}>
              Done
            </button>
          )}
          {canBeToDo && (
            <button type="button" class="small" onClick={() => onSettle(row.row, false)}>
              To do
            </button>
          )}
        </fieldset>
      )}
    </li>
  );
}
