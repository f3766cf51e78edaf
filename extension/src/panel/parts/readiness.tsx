import { CircleCheck } from "lucide-preact";
import type { Readiness } from "../../protocol.ts";
import { Notice } from "./notice.tsx";
import { ShowRow } from "./show-row.tsx";

type Props = {
  /** Missing while the row is being rehearsed. */
  readiness?: Readiness;
  onShow(line: number, label: string): Promise<void>;
};

/** What came of rehearsing one row after teaching. */
export function ReadinessCard({ readiness, onShow }: Props) {
  switch (readiness?.is) {
    case undefined:
      return (
        <Notice tone="info">
          Rehearsing another row of your sheet in a second window. Nothing will be saved.
        </Notice>
      );
    case "ready":
      return (
        <div class="card stack tight ready" role="status">
          <p class="with-icon">
            <CircleCheck />
            <strong>Ready</strong>
          </p>
          <p>
            Mimic rehearsed row {readiness.line} ({readiness.label}), which differs most from yours, and
            stopped just before saving.
          </p>
        </div>
      );
    case "halted":
      return (
        <Notice tone="warning">
          <p>
            Mimic rehearsed row {readiness.line} ({readiness.label}) and couldn't finish it. Nothing was
            saved.
          </p>
          <p>{readiness.message}</p>
          <ShowRow onShow={() => onShow(readiness.line, readiness.label)} />
        </Notice>
      );
    default:
      return null;
  }
}
