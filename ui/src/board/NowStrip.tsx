import { Hourglass, RefreshCw } from "lucide-react";
import type { Overview } from "../api/generated";
import { Button } from "../parts/Button";
import { Dot } from "../parts/notes";
import { moment, useNow } from "../parts/time";
import { count } from "../parts/words";
import { setUp, showCoverage } from "../shell/place";
import { asking, canPoll, pollNow } from "../shell/polling";
import styles from "./Board.module.css";

export function NowStrip({ overview }: { overview: Overview }) {
  const now = useNow();
  const polling = asking.useValue().length > 0 || overview.polling;
  const { crew, connections, last_poll_at, next_poll_at, state, complete } = overview;
  const facts = [
    connections.length > 1 ? count(connections.length, "workspace") : connections[0]?.workspace_name,
    last_poll_at && `Last poll ${moment(last_poll_at, now)}`,
    next_poll_at && `Next ${moment(next_poll_at, now)}`,
  ];

  return (
    <section className={styles.now} aria-label="Now">
      <ul>
        {crew.map(({ id, name, working, doing, last_run }) => (
          <li key={id}>
            <Dot tone={working ? "live" : "idle"} />
            <strong>{name}</strong>
            <span>{working || !last_run || state !== "running" ? doing : last_run}</span>
          </li>
        ))}
      </ul>
      <p>{facts.filter(Boolean).join(" · ")}</p>
      {state === "running" && !complete && (
        <Button small look="quiet" icon={Hourglass} title="See coverage" onClick={showCoverage}>
          Catching up
        </Button>
      )}
      {canPoll(overview) && (
        <Button small icon={RefreshCw} command="poll" busy={polling} onClick={pollNow}>
          Poll now
        </Button>
      )}
      {state === "not_connected" && (
        <Button small onClick={() => setUp("connect")}>
          Connect Slack
        </Button>
      )}
      {state === "no_channels" && (
        <Button small onClick={() => setUp("channels")}>
          Choose channels
        </Button>
      )}
    </section>
  );
}
