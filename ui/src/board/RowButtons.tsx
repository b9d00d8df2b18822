import { useQuery } from "@tanstack/react-query";
import { ExternalLink, GitPullRequest, MessageCircleQuestionMark } from "lucide-react";
import type { Row as RowData, Button as Verb } from "../api/generated";
import { askWhy } from "../chat/talk";
import { DispatchButton } from "../fix/DispatchButton";
import { dispatch, previewQuery } from "../fix/dispatch";
import { describePull } from "../fix/words";
import { starting, useWorking } from "../item/asks";
import { useDetailAhead } from "../list/useDetailAhead";
import type { Seat } from "../list/useList";
import { Button } from "../parts/Button";
import { openOutside } from "../parts/Link";
import styles from "./BoardRow.module.css";
import { needsCrew, pressButton, verbOf } from "./pressButton";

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

type Props = {
  row: RowData;
  seat: Seat;
  crewOn: boolean;
  /** The cursor or the pointer is on the row. */
  active: boolean;
  unfold: () => void;
};

export function RowButtons({ row, seat, crewOn, active, unfold }: Props) {
  const tabIndex = seat.isCursor ? 0 : -1;
  const verb = verbOf(row, crewOn);
  const working = useWorking(row.key, row.work);
  const pending = starting.useValue().includes(row.key);
  const pull = row.fix?.pull_request;
  const button = { small: true, look: active ? "plain" : "quiet", className: styles.verb, tabIndex } as const;
  return (
    <span className={styles.buttons} data-crew={crewOn || undefined}>
      {active && <Shortcuts {...{ row, crewOn, tabIndex }} />}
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
          run={() => dispatch(row.key).then((taken) => taken || unfold())}
        >
          {verbs[verb]}
        </DispatchButton>
      ) : (
        <Button
          {...button}
          command="button"
          busy={needsCrew(verb) ? working : verb === "try_again" && pending}
          // The second half of a double click on Dispatch fix would land on the button that follows it.
          onClick={(event) => (!row.fix || event.detail <= 1) && pressButton(row, crewOn, seat.actOn)}
        >
          {verbs[verb]}
        </Button>
      )}
    </span>
  );
}

/** Only the active row has these, so only it asks the core for anything. */
function Shortcuts({ row, crewOn, tabIndex }: { row: RowData; crewOn: boolean; tabIndex: number }) {
  const detail = useDetailAhead(row.key);
  const link = row.permalink ?? detail?.permalink;
  // WebKit lets only a fresh click write to the clipboard, so the task is read ahead.
  useQuery({ ...previewQuery({ keys: [row.key] }), enabled: row.action === "copy_task" });
  return (
    <>
      {crewOn && !row.withheld && (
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
      {link && (
        <Button
          small
          look="quiet"
          icon={ExternalLink}
          aria-label="Open in Slack"
          command="slack"
          tabIndex={tabIndex}
          onClick={() => openOutside(link)}
        />
      )}
    </>
  );
}
