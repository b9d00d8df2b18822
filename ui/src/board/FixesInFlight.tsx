import { ChevronRight, CircleAlert } from "lucide-react";
import { useRef } from "react";
import { flushSync } from "react-dom";
import { call } from "../api/client";
import type { RadarError, Session } from "../api/generated";
import { useChange } from "../api/queries";
import { FixLinks } from "../fix/FixLinks";
import { SessionLine, Unread } from "../fix/marks";
import type { Line, List } from "../list/useList";
import { Button } from "../parts/Button";
import { figure } from "../parts/locale";
import { Problem } from "../parts/notes";
import { openItem, openSession } from "../shell/place";
import styles from "./Board.module.css";

const FOLD = "fold/fixes";
const lineOf = ({ id }: Session) => `session/${id}`;

export function fixLines(sessions: Session[], opened: boolean): Line[] {
  if (sessions.length === 0) return [];
  return [FOLD, ...(opened ? sessions.map(lineOf) : [])].map((id) => ({ id, keys: [] }));
}

type Props = {
  sessions: Session[];
  /** Why the state of their PRs is not being read. */
  problem: RadarError | null;
  list: List;
  opened: boolean;
  setOpened: (opened: boolean) => void;
};

export function FixesInFlight({ sessions, problem, list, opened, setOpened }: Props) {
  const section = useRef<HTMLElement>(null);
  if (sessions.length === 0) return null;

  function toggle() {
    flushSync(() => {
      setOpened(!opened);
      list.setPicked(FOLD);
    });
    if (!opened) section.current?.scrollIntoView({ block: "nearest" });
  }

  return (
    <section ref={section} aria-label="Fixes in flight" data-group="fixes">
      <header className={styles.group} data-fold data-cursor={list.cursor === FOLD || undefined}>
        <h2>
          <button type="button" data-main aria-expanded={opened} onClick={toggle}>
            <ChevronRight aria-hidden />
            Fixes in flight <span>{figure(sessions.flatMap(({ fixes }) => fixes).length)}</span>
            {problem && !opened && <CircleAlert aria-label="PRs are not being read" />}
          </button>
        </h2>
      </header>
      {opened && problem && (
        <div className={styles.trouble}>
          <Problem
            problem={{ ...problem, message: `The state of PRs may be out of date. ${problem.message}` }}
          />
        </div>
      )}
      {opened && (
        <ul className={styles.lines}>
          {sessions.map((session) => (
            <InFlight key={session.id} session={session} isCursor={list.cursor === lineOf(session)} />
          ))}
        </ul>
      )}
    </section>
  );
}

function InFlight({ session, isCursor }: { session: Session; isCursor: boolean }) {
  const { id, title, repo, fixes, card, unread } = session;
  const dismiss = useChange(() => call("dismiss_session", { id }));
  const only = fixes.length === 1 ? fixes[0] : undefined;
  return (
    <li aria-label={title}>
      <div className={styles.line} data-cursor={isCursor || undefined}>
        <button type="button" data-main onClick={() => openSession(id, card)}>
          <span dir="auto">{title}</span>
          <small>{repo}</small>
          <SessionLine of={session} />
          <Unread count={unread} />
        </button>
        {only && <FixLinks fix={only} />}
        {/* The next session moves up under a second click. */}
        <Button
          small
          look="quiet"
          busy={dismiss.isPending}
          onClick={(event) => event.detail <= 1 && dismiss.mutate()}
        >
          Dismiss
        </Button>
      </div>
      {dismiss.error && (
        <div className={styles.trouble}>
          <Problem problem={dismiss.error} retry={dismiss.mutate} />
        </div>
      )}
      {!only && (
        <ol>
          {fixes.map((fix) => (
            <li key={fix.key} className={styles.line}>
              <button type="button" onClick={() => openItem(fix.key)}>
                <span>{fix.number}.</span>
                <span dir="auto">{fix.title}</span>
                {!fix.pull_request && <small>{fix.line}</small>}
              </button>
              <FixLinks fix={fix} />
            </li>
          ))}
        </ol>
      )}
    </li>
  );
}
