import type { ItemKey, Row as RowData } from "../api/generated";
import { useDetail } from "../api/queries";
import { FixLinks } from "../fix/FixLinks";
import { SessionLine } from "../fix/marks";
import { Findings } from "../item/Findings";
import { Message } from "../item/Message";
import { WorkState } from "../item/WorkState";
import { Problem } from "../parts/notes";
import { count } from "../parts/words";
import styles from "./BoardRow.module.css";

export function UnfoldedRow({ row, isSeries }: { row: RowData; isSeries: boolean }) {
  const detail = useDetail(row.key);
  return (
    <div className={styles.unfolded}>
      <Problem problem={detail.error} retry={detail.refetch} />
      {row.work?.state === "failed" && <WorkState work={row.work} inFull />}
      {row.fix && (
        <div>
          <SessionLine of={row.fix} inFull />
          <FixLinks fix={row.fix} />
        </div>
      )}
      {detail.data && <Findings detail={detail.data} onRow />}
      {(isSeries ? row.members : [row.key]).map((key) => (
        <Posted key={key} itemKey={key} />
      ))}
      {detail.data && (
        <p>
          <bdi>{row.reason}</bdi> · {count(detail.data.reply_count, "reply", "replies")}
          {row.stale_replies > 0 && `, ${row.stale_replies} after the draft`}
        </p>
      )}
    </div>
  );
}

function Posted({ itemKey }: { itemKey: ItemKey }) {
  const { data } = useDetail(itemKey);
  return data && <Message post={data.message} />;
}
