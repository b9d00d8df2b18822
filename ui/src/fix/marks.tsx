import { CircleAlert, MessageCircleQuestionMark } from "lucide-react";
import type { Fix } from "../api/generated";
import work from "../item/WorkState.module.css";
import { figure } from "../parts/locale";
import { Dot } from "../parts/notes";
import styles from "./fix.module.css";

type Props = { of: Pick<Fix, "state" | "line">; inFull?: boolean };

/** Where a session, or one of its fixes, stands. It looks like a run of the crew. */
export function SessionLine({ of: { state, line }, inFull }: Props) {
  const look = state === "working" || state === "waiting" ? "running" : state;
  return (
    <span className={work.work} data-work={look} data-state={state} data-in-full={inFull} title={line}>
      {(state === "working" || state === "queued") && <Dot tone={state === "working" ? "live" : "idle"} />}
      {state === "waiting" && <MessageCircleQuestionMark aria-label="Waits for you" />}
      {state === "failed" && <CircleAlert aria-label="Failed" />}
      <bdi>{line}</bdi>
    </span>
  );
}

export function Unread({ count }: { count: number }) {
  if (count === 0) return null;
  const label = `${figure(count)} unread`;
  return (
    <span className={styles.unread} role="img" aria-label={label} title={label} data-unread>
      {count > 99 ? "99+" : count}
    </span>
  );
}
