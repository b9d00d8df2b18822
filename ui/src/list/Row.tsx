import type { ReactNode } from "react";
import type { ItemKey, Priority } from "../api/generated";
import { useFailure } from "../item/acts";
import { Found } from "../parts/Found";
import { PriorityMark, Problem, Tag } from "../parts/notes";
import styles from "./list.module.css";
import type { Seat } from "./useList";

type Props = {
  seat: Seat;
  item: {
    key: ItemKey;
    priority: Priority;
    summary: string;
    channel_label: string;
  };
  /** Its name, where there are several to tell apart. */
  workspace: string | null;
  tags: (string | false | undefined)[];
  /** What follows the tags. */
  marks?: ReactNode;
  note: string;
  when: ReactNode;
  /** The control in front of the row. */
  lead: ReactNode;
  /** The controls behind it. */
  trail?: ReactNode;
  dimmed?: boolean;
  /** What stands below it. */
  children?: ReactNode;
};

/** What a `RowFrame` holds. */
export function Row({
  seat,
  item,
  workspace,
  tags,
  marks,
  note,
  when,
  lead,
  trail,
  dimmed,
  children,
}: Props) {
  const failure = useFailure(item.key);
  const { isCursor, click } = seat;
  return (
    <>
      <div className={styles.row}>
        <span className={styles.lead}>{lead}</span>
        <button
          type="button"
          className={styles.main}
          data-main
          data-command="open"
          tabIndex={isCursor ? 0 : -1}
          aria-current={isCursor || undefined}
          onClick={(event) => click(item.key, event)}
        >
          <PriorityMark priority={item.priority} />
          <span className={styles.summary} data-dimmed={dimmed || undefined}>
            <span dir="auto" title={item.summary}>
              <Found text={item.summary} />
            </span>
            {tags
              .filter(Boolean)
              .slice(0, 2)
              .map((tag) => (
                <Tag key={String(tag)}>{tag}</Tag>
              ))}
            {marks}
          </span>
          <span className={styles.note} title={note}>
            <bdi>{note}</bdi>
          </span>
          {workspace && (
            <span className={styles.workspace} title={workspace}>
              <bdi>{workspace}</bdi>
            </span>
          )}
          <span className={styles.channel} title={item.channel_label}>
            <bdi>{item.channel_label}</bdi>
          </span>
          <span className={styles.when}>{when}</span>
        </button>
        {trail}
      </div>
      {failure && (
        <div className={styles.failure}>
          <Problem problem={failure.problem} retry={failure.retry} />
        </div>
      )}
      {children}
    </>
  );
}
