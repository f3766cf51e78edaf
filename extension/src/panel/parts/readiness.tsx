import { CircleCheck } from "lucide-preact";
import type { Readiness } from "../../protocol.ts";
import { t } from "../../text.ts";
import { HostText } from "./host-text.tsx";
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
      return <Notice tone="info">{t("rehearsing_another_row_of_your")}</Notice>;
    case "ready":
      return (
        <div class="card stack tight ready" role="status">
          <p class="with-icon">
            <CircleCheck />
            <strong>{t("ready")}</strong>
          </p>
          <p>{t("mimic_rehearsed_row_which_differs", String(readiness.line), readiness.label)}</p>
        </div>
      );
    case "halted":
      return (
        <Notice tone="warning">
          <p>{t("mimic_rehearsed_row_and_couldnt", String(readiness.line), readiness.label)}</p>
          <HostText text={readiness.message} />
          <p>{t("if_a_cell_is_wrong")}</p>
          <ShowRow onShow={() => onShow(readiness.line, readiness.label)} />
        </Notice>
      );
    default:
      return null;
  }
}
