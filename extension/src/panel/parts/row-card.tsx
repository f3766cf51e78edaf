import { CircleDot, Pencil, RotateCw } from "lucide-preact";
import type { GridColumn, GridRow } from "../../protocol.ts";
import { t } from "../../text.ts";
import { useAttempt } from "../attempt.ts";
import type { Feed, FeedRow } from "../feed.ts";
import { call } from "../host.ts";
import {
  isCorrected,
  isTroubled,
  type Remedy,
  remedyFor,
  whatHappened,
  whatWasSaved,
} from "../row-wording.ts";
import { Details, plainPart } from "./host-text.tsx";
import { NearMatches } from "./near-matches.tsx";
import { Problem } from "./notice.tsx";

type Props = {
  feed: Feed;
  row: FeedRow;
  source: GridRow;
  columns: GridColumn[];
  isOver: boolean;
  canRun: boolean;
  onCorrect(input: string): void;
  onShow(line: number, label: string): Promise<void>;
};

/** What happened to one row, whether anything was saved, and what puts it right. */
export function RowCard(props: Props) {
  const { row, source, columns, isOver } = props;
  const happened = whatHappened(row);
  // What differed is said in the site's own names for its fields.
  const isTold = row.reason === "guard_mismatch" || isCorrected(row) || row.message === happened;
  const explanation = isTold ? "" : plainPart(row.message);
  return (
    <section class="card row" aria-label={t("selected_row")}>
      <p>
        <span class="quiet whole">{t("row", String(source.line))}</span> <strong>{row.label}</strong>
      </p>
      <div class="stack tight" role="status">
        <p>
          {happened} <strong>{whatWasSaved(row)}</strong>
        </p>
        {explanation && <p class="quiet">{explanation}</p>}
      </div>
      {source.corrected.map(([column, was]) => (
        <p key={column} class="quiet">
          {t("is_corrected_your_own_sheet_still_has", columns[column]?.name ?? "", was)}
        </p>
      ))}
      {Object.entries(row.before ?? {}).map(([field, value]) => (
        <p key={field} class="quiet">
          {value ? t("x_was", field, value) : t("x_was_empty", field)}
        </p>
      ))}
      {Object.entries(row.outputs).map(([output, value]) => (
        <p key={output}>
          <span class="quiet">{`${output}:`}</span> {[value].flat().join("; ")}
        </p>
      ))}
      {isOver && <Remedies {...props} />}
      {row.reason && (
        <Details>
          <p>{row.message}</p>
          {row.writes?.map((write, index) => (
            <code key={index}>{write}</code>
          ))}
          <code>{`${row.status}: ${row.reason}`}</code>
        </Details>
      )}
    </section>
  );
}

function Remedies({ feed, row, source, columns, canRun, onCorrect, onShow }: Props) {
  const action = useAttempt(row.status, row.reason);
  const { run } = feed;
  const settle = (done: boolean): void =>
    action.start(async () => feed.take((await call({ call: "settle", run, row: row.row, done })).report));
  const retry = (): Promise<unknown> => call({ call: "resume", run, only: row.row });
  if (row.status === "uncertain") {
    return (
      <div class="line wrap">
        <button type="button" class="grow" onClick={() => settle(true)}>
          {t("it_is_saved_there")}
        </button>
        <button type="button" class="grow" onClick={() => settle(false)}>
          {t("it_isnt_saved")}
        </button>
        <Problem text={action.problem} />
      </div>
    );
  }

  if (row.outdated) {
    return (
      <div class="line wrap">
        <button type="button" class="primary grow" onClick={() => settle(true)}>
          {t("i_have_fixed_it_there")}
        </button>
        <Problem text={action.problem} />
      </div>
    );
  }

  const open = columns.filter(({ input }, place) => input && source.cells[place] !== null);
  const suspect = open.find(({ input }) => input === row.input);
  const input = (suspect ?? open[0])?.input;
  const usual = remedyFor(row);
  const remedy = usual === "correct" && !input ? "retry" : usual;
  const classOf = (own: Remedy): string => (own === remedy ? "primary" : "small");
  const buttons = {
    correct: input && (
      <button key="correct" type="button" class={classOf("correct")} onClick={() => onCorrect(input)}>
        <Pencil /> {suspect && remedy === "correct" ? t("correct", suspect.name) : t("correct_a_cell")}
      </button>
    ),
    retry: (
      <button
        key="retry"
        type="button"
        class={classOf("retry")}
        disabled={!canRun || action.busy}
        onClick={() => action.start(retry)}
      >
        <RotateCw /> {isTroubled(row) || isCorrected(row) ? t("try_this_row_again") : t("run_this_row")}
      </button>
    ),
    show: isTroubled(row) && !feed.undoes && (
      <button
        key="show"
        type="button"
        class={classOf("show")}
        disabled={!canRun || action.busy}
        onClick={() => action.start(() => onShow(source.line, row.label ?? ""))}
      >
        <CircleDot /> {t("show_mimic_this_row")}
      </button>
    ),
  };
  return (
    <>
      {remedy && <div class="line">{buttons[remedy]}</div>}
      {row.wanted && <NearMatches run={run} row={row} disabled={!canRun} onConfirmed={retry} />}
      <div class="line wrap tight">
        {remedy &&
          (["retry", "correct", "show"] as const)
            .filter((other) => other !== remedy)
            .map((other) => buttons[other])}
        {isTroubled(row) && row.reason !== "irreversible" && (
          <button type="button" class="small" onClick={() => settle(true)}>
            {t("i_did_it_by_hand")}
          </button>
        )}
        {row.evidence === "person" && (
          <button type="button" class="small" onClick={() => settle(false)}>
            {t("it_isnt_done_after_all")}
          </button>
        )}
      </div>
      <Problem text={action.problem} />
    </>
  );
}
