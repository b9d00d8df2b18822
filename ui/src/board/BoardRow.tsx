import { useQuery } from "@tanstack/react-query";
import {
  Check,
  ChevronRight,
  ExternalLink,
  GitPullRequest,
  Link2,
  MessageCircleQuestionMark,
  Wrench,
} from "lucide-react";
import { useState } from "react";
import type { ItemKey, Row as RowData, Button as Verb } from "../api/generated";
import { useDetail } from "../api/queries";
import { askWhy } from "../chat/talk";
import { DispatchButton } from "../fix/DispatchButton";
import { copyTask, dispatch, previewQuery, teachDispatchKey, tryAgain } from "../fix/dispatch";
import { FixLinks } from "../fix/FixLinks";
import { SessionLine, Unread } from "../fix/marks";
import { describePull } from "../fix/words";
import { askLead, investigable, investigate, starting, useWorking } from "../item/asks";
import { Findings } from "../item/Findings";
import { Message } from "../item/Message";
import { WorkState } from "../item/WorkState";
import { Row } from "../list/Row";
import type { List } from "../list/useList";
import { Button } from "../parts/Button";
import { openOutside } from "../parts/Link";
import { Problem } from "../parts/notes";
import { age, day, inFull, moment, useNow } from "../parts/time";
import { count } from "../parts/words";
import { isUnderWay } from "../shell/crew";
import { openItem, openSession } from "../shell/place";
import styles from "./BoardRow.module.css";
import { keysOf } from "./sections";

const verbs: Record<Verb, string> = {
  done: "Done",
  open: "Open",
  investigate: "Investigate",
  ask_lead: "Ask lead",
  reply: "Reply",
  reopen: "Reopen",
  dispatch: "Dispatch fix",
  copy_task: "Copy task",
  answer: "Answer",
  try_again: "Try again",
  open_session: "Open session",
};

const needsCrew = (verb: Verb) => verb === "investigate" || verb === "ask_lead";

/** The Board is read apart from the overview, and may be a moment behind the Crew switch. */
const verbOf = ({ action }: RowData, crewOn: boolean) => (needsCrew(action) && !crewOn ? "open" : action);

export function pressButton(row: RowData, list: List, crewOn: boolean) {
  const verb = verbOf(row, crewOn);
  if (needsCrew(verb) && isUnderWay(row.work)) return;
  if (verb === "open") openItem(row.key);
  else if (verb === "reply") openItem(row.key, "reply");
  else if (verb === "investigate") investigate(investigable(row.key, row.members));
  else if (verb === "ask_lead") askLead([row.key]);
  else if (verb === "dispatch") teachDispatchKey();
  else if (verb === "copy_task") copyTask(row.key);
  else if (verb === "try_again") row.fix && tryAgain(row.fix);
  else if (verb === "answer" || verb === "open_session")
    row.fix && openSession(row.fix.session, row.fix.card);
  else list.actOn([{ id: row.key, keys: keysOf(row) }], { kind: verb });
}

type Props = {
  row: RowData;
  list: List;
  crewOn: boolean;
  unfolded: boolean;
  setFolded: (folded: boolean) => void;
};

export function BoardRow({ row, list, crewOn, unfolded, setFolded }: Props) {
  const now = useNow();
  const [hovered, setHovered] = useState(false);
  const isCursor = list.cursor === row.key;
  const detail = useDetail(unfolded || hovered || isCursor ? row.key : undefined);
  const link = row.permalink ?? detail.data?.permalink;
  const tabIndex = isCursor ? 0 : -1;
  const isSeries = row.posts > 1 && row.posts === row.members.length;
  const size = row.cluster_size || (isSeries ? 0 : row.members.length);
  const verb = verbOf(row, crewOn);
  const working = useWorking(row.key, row.work);
  const pending = starting.useValue().includes(row.key);
  const pull = row.fix?.pull_request;
  // WebKit lets only a fresh click write to the clipboard, so the task is read ahead.
  useQuery({ ...previewQuery({ keys: [row.key] }), enabled: verb === "copy_task" && (hovered || isCursor) });
  const button = {
    small: true,
    look: hovered || isCursor ? "plain" : "quiet",
    className: styles.verb,
    tabIndex,
  } as const;
  const draft = row.stale_replies > 0 ? `Draft · ${row.stale_replies} new` : "Draft";
  // A repeat that stands on a row of its own does not speak for the others.
  const repeats = row.members.length > row.posts ? `×${size}` : `1 of ${size}`;
  const asOf = row.as_of ? `, counted to the archive’s end (${day(row.as_of, now)})` : "";
  const due = row.due_at ? `. Due ${inFull(row.due_at)}` : "";

  return (
    <Row
      list={list}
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
          title={`${row.overdue ? "Overdue. Waiting since" : "Since"} ${inFull(row.since)}${asOf}${due}`}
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
            onClick={() => setFolded(unfolded)}
          />
        )
      }
      trail={
        <span
          className={styles.buttons}
          data-crew={crewOn || undefined}
          data-fix={!!(row.fix || row.hand_off) || undefined}
        >
          {crewOn && !row.withheld && (hovered || isCursor) && (
            <Button
              small
              look="quiet"
              icon={MessageCircleQuestionMark}
              aria-label="Why?"
              command="askWhy"
              tabIndex={tabIndex}
              onClick={() => askWhy(row.key)}
            />
          )}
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
          {pull && (
            <Button
              small
              look="quiet"
              icon={GitPullRequest}
              aria-label={describePull(pull)}
              tabIndex={tabIndex}
              onClick={() => openOutside(pull.url)}
            />
          )}
          {verb === "dispatch" ? (
            // The fold holds the remedy for most refusals.
            <DispatchButton
              {...button}
              busy={pending}
              run={() => dispatch(row.key).then((taken) => taken || setFolded(false))}
            >
              {verbs[verb]}
            </DispatchButton>
          ) : (
            <Button
              {...button}
              command="button"
              busy={needsCrew(verb) ? working : verb === "try_again" && pending}
              // The second half of a double click on Dispatch fix would land on the button that follows it.
              onClick={(event) => (!row.fix || event.detail <= 1) && pressButton(row, list, crewOn)}
            >
              {verbs[verb]}
            </Button>
          )}
        </span>
      }
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      {unfolded && (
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
      )}
    </Row>
  );
}

function noteOf({ reason, fix, snoozed_until, due_at, as_of }: RowData, now: number): string {
  if (snoozed_until) return `Until ${moment(snoozed_until, now)}`;
  // A fix's own line stands beside the title already.
  const rest = fix && reason.startsWith(fix.line) ? reason.slice(fix.line.length) : undefined;
  const why = rest?.replace(/^[,:] (?:and )?(.)/u, (_, first: string) => first.toUpperCase()) ?? reason;
  if (!due_at || as_of || Date.parse(due_at) <= now) return why;
  return `${why ? `${why} · due` : "Due"} ${moment(due_at, now)}`;
}

function Posted({ itemKey }: { itemKey: ItemKey }) {
  const { data } = useDetail(itemKey);
  return data && <Message post={data.message} />;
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
