import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { ChatPart, Exchange, Run } from "../api/generated";
import { Button } from "../parts/Button";
import { Dot, Problem } from "../parts/notes";
import { inFull, moment, useNow } from "../parts/time";
import { isUnderWay, stopRun } from "../shell/crew";
import { openItem } from "../shell/place";
import styles from "./Chat.module.css";
import { requestOf, say, talk } from "./talk";

const NEAR_END_PX = 24;

type Props = { exchanges: Exchange[]; crewOn: boolean; children: ReactNode };

export function Conversation({ exchanges, crewOn, children }: Props) {
  const now = useNow();
  const { saying } = talk.useValue();
  const log = useRef<HTMLDivElement>(null);
  // It follows a growing answer, unless the owner has scrolled up to read.
  const follows = useRef(true);
  useLayoutEffect(() => {
    follows.current ||= saying;
    if (follows.current && log.current) log.current.scrollTop = log.current.scrollHeight;
  });

  return (
    <div
      ref={log}
      className={styles.conversation}
      role="log"
      aria-label="Conversation"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit lets no key scroll it otherwise
      tabIndex={0}
      data-scrolls
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        follows.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      }}
    >
      {exchanges.map((exchange) => {
        const { run, question, answer } = exchange;
        return (
          <article key={run.id} aria-busy={isUnderWay(run)}>
            <header>
              <Words parts={question} />
              <time dateTime={run.queued_at} title={inFull(run.queued_at)}>
                {moment(run.queued_at, now)}
              </time>
            </header>
            {answer.length > 0 && <Words parts={answer} />}
            <Outcome
              run={run}
              silent={answer.length === 0}
              retry={crewOn ? () => say(requestOf(exchange)) : undefined}
            />
            {run.warning && <p className={styles.outcome}>{run.warning}</p>}
          </article>
        );
      })}
      {children}
    </div>
  );
}

/** A model's words stay text. Only an item that the core found in the ledger is a link. */
function Words({ parts }: { parts: ChatPart[] }) {
  return (
    <p className={styles.words} dir="auto">
      {parts.map((part, index) =>
        part.type === "text" ? (
          part.text
        ) : (
          <a
            // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its place
            key={index}
            href={`#${part.key}`}
            draggable={false}
            onAuxClick={(event) => event.preventDefault()}
            onClick={(event) => {
              event.preventDefault();
              openItem(part.key);
            }}
          >
            <bdi>{part.summary || part.key}</bdi>
          </a>
        ),
      )}
    </p>
  );
}

function Outcome({ run, silent, retry }: { run: Run; silent: boolean; retry?: () => void }) {
  if (isUnderWay(run)) {
    return (
      <p className={styles.outcome}>
        <Dot tone={run.state === "running" ? "live" : "idle"} />
        {run.doing ?? (run.state === "queued" ? "Waiting for the Lead" : "Thinking")}
        <Button small onClick={() => stopRun(run.id)}>
          Stop
        </Button>
      </p>
    );
  }
  if (run.state === "done" && !silent) return run.result && <p className={styles.outcome}>{run.result}</p>;
  if (run.problem && run.state !== "stopped") return <Problem problem={run.problem} retry={retry} />;
  return (
    <p className={styles.outcome}>
      {run.state === "done"
        ? "The Lead gave no answer."
        : run.state === "stopped"
          ? "Stopped."
          : "Cut short."}
      {retry && (
        <Button small look="quiet" onClick={retry}>
          Try again
        </Button>
      )}
    </p>
  );
}
