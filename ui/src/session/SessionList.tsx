import { useEffect, useRef, useState } from "react";
import type { Session } from "../api/generated";
import { useCommands } from "../commands/registry";
import { SessionLine, Unread } from "../fix/marks";
import { useInUse, useStill } from "../list/useStill";
import { Button } from "../parts/Button";
import { Tag } from "../parts/notes";
import { age, inFull, useNow } from "../parts/time";
import { openSession } from "../shell/place";
import styles from "./Sessions.module.css";

const STEP = 50;

export function SessionList({ sessions, open }: { sessions: Session[]; open: number | undefined }) {
  const element = useRef<HTMLElement>(null);
  const now = useNow();
  const [limit, setLimit] = useState(STEP);
  // While the list is in use its order holds, and new chats stand last.
  const [seen] = useStill(sessions, useInUse(element));
  const ranks = new Map(
    seen.map(({ id, is_dismissed }, index) => [id, index + (is_dismissed ? seen.length : 0)]),
  );
  const rank = ({ id }: Session) => ranks.get(id) ?? 2 * seen.length;
  const ordered = sessions.toSorted((a, b) => rank(a) - rank(b));
  const index = ordered.findIndex(({ id }) => id === open);
  const shown = ordered.slice(0, Math.max(limit, index + 1));

  const step = (to: Session | undefined) => to && (() => openSession(to.id));
  useCommands({ next: step(ordered[index + 1]), previous: step(ordered[index - 1]) });
  useEffect(() => {
    element.current?.querySelector(`[data-id="${open}"]`)?.scrollIntoView({ block: "nearest" });
  }, [open]);

  return (
    <nav ref={element} className={styles.list} aria-label="Chats">
      <ul>
        {shown.map((session) => (
          <li key={session.id} data-id={session.id}>
            <button
              type="button"
              aria-current={session.id === open || undefined}
              onClick={() => openSession(session.id, session.card)}
            >
              <span>
                <span dir="auto" title={session.title} data-strong={session.unread > 0 || undefined}>
                  {session.title}
                </span>
                <time dateTime={session.moved_at} title={inFull(session.moved_at)}>
                  {age(session.moved_at, now)}
                </time>
              </span>
              <span>
                <SessionLine of={session} inFull />
                {session.is_dismissed && <Tag>Dismissed</Tag>}
                <Unread count={session.unread} />
              </span>
            </button>
          </li>
        ))}
      </ul>
      {shown.length < ordered.length && (
        <Button small look="quiet" onClick={() => setLimit(shown.length + STEP)}>
          Show older
        </Button>
      )}
    </nav>
  );
}
