import { Check, ChevronRight, ExternalLink } from "lucide-react";
import { useState } from "react";
import type { Row as RowData } from "../api/generated";
import { useDetail } from "../api/queries";
import { Message } from "../item/Message";
import { Row } from "../list/Row";
import type { List } from "../list/useList";
import { Button } from "../parts/Button";
import { openOutside } from "../parts/Link";
import { Problem } from "../parts/notes";
import { age, day, inFull, moment, useNow } from "../parts/time";
import { capitalised, count } from "../parts/words";
import { openItem } from "../shell/place";
import styles from "./Board.module.css";
import { keysOf } from "./sections";

export function pressButton(row: RowData, list: List) {
  if (row.action === "open") openItem(row.key);
  else if (row.action === "reply") openItem(row.key, "reply");
  else if (row.action === "investigate" || row.action === "ask_lead") openItem(row.key);
  else list.actOn([{ id: row.key, keys: keysOf(row) }], { kind: row.action });
}

type Props = { row: RowData; list: List; unfolded: boolean; onToggle: () => void };

export function BoardRow({ row, list, unfolded, onToggle }: Props) {
  const now = useNow();
  const [hovered, setHovered] = useState(false);
  const isCursor = list.cursor === row.key;
  const detail = useDetail(unfolded || hovered || isCursor ? row.key : undefined);
  const link = row.permalink ?? detail.data?.permalink;
  const tabIndex = isCursor ? 0 : -1;
  const size = row.cluster_size || row.members.length;
  const asOf = row.as_of ? `, counted to the archive’s end (${day(row.as_of, now)})` : "";

  return (
    <Row
      list={list}
      item={row}
      tags={[row.reopened && "Reopened", row.has_draft && "Draft", size > 1 && `×${size}`]}
      note={row.snoozed_until ? `Until ${moment(row.snoozed_until, now)}` : row.reason}
      when={
        <time
          className={row.overdue ? styles.overdue : undefined}
          dateTime={row.since}
          title={`${row.overdue ? "Overdue. Waiting since" : "Since"} ${inFull(row.since)}${asOf}`}
        >
          {age(row.since, row.as_of ? Date.parse(row.as_of) : now)}
        </time>
      }
      lead={
        list.ticked.has(row.key) ? (
          <Button
            small
            look="quiet"
            icon={Check}
            aria-label="Deselect"
            onClick={() => list.toggle(row.key)}
          />
        ) : (
          <Button
            small
            look="quiet"
            className={styles.unfold}
            icon={ChevronRight}
            aria-label="Unfold"
            aria-expanded={unfolded}
            command="unfold"
            tabIndex={tabIndex}
            onClick={onToggle}
          />
        )
      }
      trail={
        <span className={styles.buttons}>
          {link && (hovered || isCursor) && (
            <Button
              small
              look="quiet"
              icon={ExternalLink}
              aria-label="Open in Slack"
              tabIndex={tabIndex}
              onClick={() => openOutside(link)}
            />
          )}
          <Button
            small
            look={hovered || isCursor ? "plain" : "quiet"}
            className={styles.verb}
            command="button"
            tabIndex={tabIndex}
            onClick={() => pressButton(row, list)}
          >
            {capitalised(row.action)}
          </Button>
        </span>
      }
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      {unfolded && (
        <div className={styles.unfolded}>
          <Problem problem={detail.error} retry={detail.refetch} />
          {detail.data && <Message post={detail.data.message} />}
          {detail.data && (
            <p>
              <bdi>{row.reason}</bdi> · {count(detail.data.reply_count, "reply", "replies")}
            </p>
          )}
        </div>
      )}
    </Row>
  );
}
