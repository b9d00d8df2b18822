import { Check, ChevronRight, Link2, Wrench } from "lucide-react";
import { memo, useState } from "react";
import type { ItemKey, Row as RowData } from "../api/generated";
import { SessionLine, Unread } from "../fix/marks";
import { WorkState } from "../item/WorkState";
import { UnfoldedRow } from "../later/standIns";
import { Row } from "../list/Row";
import { type Placing, RowFrame } from "../list/RowFrame";
import type { Seat } from "../list/useList";
import { Button } from "../parts/Button";
import { age, day, inFull, moment, useNow } from "../parts/time";
import { count } from "../parts/words";
import styles from "./BoardRow.module.css";
import { RowButtons } from "./RowButtons";

type Props = {
  row: RowData;
  workspace: string | null;
  crewOn: boolean;
  unfolded: boolean;
  setFolded: (key: ItemKey, folded: boolean) => void;
};

export function BoardRow({ seat, placing, ...props }: Props & { seat: Seat; placing?: Placing }) {
  const [hovered, setHovered] = useState(false);
  return (
    <RowFrame
      itemKey={props.row.key}
      {...{ seat, placing }}
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      <Content {...props} {...seat} hovered={hovered} />
    </RowFrame>
  );
}

const Content = memo(function Content(props: Props & Seat & { hovered: boolean }) {
  const { row, workspace, crewOn, unfolded, setFolded, hovered, ...seat } = props;
  const { isCursor } = seat;
  const now = useNow();
  const isSeries = row.posts > 1 && row.posts === row.members.length;
  const size = row.cluster_size || (isSeries ? 0 : row.members.length);
  const draft = row.stale_replies > 0 ? `Draft · ${row.stale_replies} new` : "Draft";
  // A repeat that stands on a row of its own does not speak for the others.
  const repeats = row.members.length > row.posts ? `×${size}` : `1 of ${size}`;

  return (
    <Row
      seat={seat}
      workspace={workspace}
      item={row}
      tags={[
        row.has_draft && draft,
        size > 1 && repeats,
        row.reopened && "Reopened",
        isSeries && count(row.posts, "post"),
      ]}
      marks={<Marks row={row} />}
      note={noteOf(row, now)}
      when={
        <time
          className={row.overdue ? styles.overdue : undefined}
          dateTime={row.since}
          // Spelling dates is slow, and only the pointer brings a tooltip.
          title={hovered ? waitInFull(row, now) : undefined}
        >
          {age(row.since, row.as_of ? Date.parse(row.as_of) : now)}
        </time>
      }
      lead={
        seat.isTicked ? (
          <Button
            small
            look="quiet"
            icon={Check}
            aria-label="Deselect"
            command="select"
            tabIndex={isCursor ? 0 : -1}
            onClick={() => seat.toggle(row.key)}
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
            tabIndex={isCursor ? 0 : -1}
            onClick={() => setFolded(row.key, unfolded)}
          />
        )
      }
      trail={
        <RowButtons
          {...{ row, seat, crewOn }}
          active={hovered || isCursor}
          unfold={() => setFolded(row.key, false)}
        />
      }
    >
      {unfolded && <UnfoldedRow row={row} isSeries={isSeries} />}
    </Row>
  );
});

function waitInFull({ overdue, since, as_of, due_at }: RowData, now: number): string {
  const end = as_of ? `, counted to the archive’s end (${day(as_of, now)})` : "";
  const due = due_at ? `. Due ${inFull(due_at)}` : "";
  return `${overdue ? "Overdue. Waiting since" : "Since"} ${inFull(since)}${end}${due}`;
}

function noteOf({ reason, fix, snoozed_until, due_at, as_of }: RowData, now: number): string {
  if (snoozed_until) return `Until ${moment(snoozed_until, now)}`;
  // A fix's own line stands beside the title already.
  const rest = fix && reason.startsWith(fix.line) ? reason.slice(fix.line.length) : undefined;
  const why = rest?.replace(/^[,:] (?:and )?(.)/u, (_, first: string) => first.toUpperCase()) ?? reason;
  if (!due_at || as_of || Date.parse(due_at) <= now) return why;
  return `${why ? `${why} · due` : "Due"} ${moment(due_at, now)}`;
}

/** What the crew has for the row. Unfolding it shows the rest. */
function Marks({ row: { hand_off, links, work, fix } }: { row: RowData }) {
  return (
    <>
      {hand_off && (
        <span className={styles.mark} title={`Hand-off: ${hand_off}`}>
          <Wrench aria-label="Hand-off" />
        </span>
      )}
      {links.length > 0 && (
        <span className={styles.mark} title={links.map(({ title, url }) => title ?? url).join("\n")}>
          <Link2 aria-label="Links" />
          <span data-told={(work?.job === "investigate" && work.state === "done") || undefined}>
            {links.length}
          </span>
        </span>
      )}
      {work && (!fix || work.state !== "done") && <WorkState work={work} />}
      {fix && <SessionLine of={fix} />}
      {fix && <Unread count={fix.unread} />}
    </>
  );
}
