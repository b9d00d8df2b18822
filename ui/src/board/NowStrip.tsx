import { RefreshCw } from "lucide-react";
import type { Overview } from "../api/generated";
import { Button } from "../parts/Button";
import { Dot } from "../parts/notes";
import { moment, useNow } from "../parts/time";
import { setUp } from "../shell/place";
import { asking, canPoll, pollNow } from "../shell/polling";
import styles from "./Board.module.css";

export function NowStrip({ overview }: { overview: Overview }) {
  const now = useNow();
  const polling = asking.useValue() || overview.polling;
  const { crew, connections, last_poll_at, next_poll_at, state } = overview;
  const facts = [
    connections.map(({ workspace_name }) => workspace_name).join(", "),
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
