import { Hourglass, RefreshCw } from "lucide-react";
import type { Member, Overview } from "../api/generated";
import { Button } from "../parts/Button";
import { Dot } from "../parts/notes";
import { moment, useNow } from "../parts/time";
import { count } from "../parts/words";
import { setUp, showCoverage } from "../shell/place";
import { asking, canPoll, pollNow } from "../shell/polling";
import styles from "./NowStrip.module.css";

export function NowStrip({ overview }: { overview: Overview }) {
  const now = useNow();
  const polling = asking.useValue().length > 0 || overview.polling;
  const { crew, connections, last_poll_at, next_poll_at, state, complete } = overview;
  const facts = {
    workspace:
      connections.length > 1 ? count(connections.length, "workspace") : connections[0]?.workspace_name,
    last: last_poll_at && `Last poll ${moment(last_poll_at, now)}`,
    next: next_poll_at && `Next ${moment(next_poll_at, now)}`,
  };
  // What a member last did is told only while nothing holds it back.
  function lineOf({ id, working, doing, last_run }: Member) {
    const isWell = id === "poller" ? state === "running" : overview.agents.state === "on";
    return (!working && isWell && last_run) || doing;
  }

  return (
    <section className={styles.now} aria-label="Now" data-crew={crew.length > 1 || undefined}>
      <ul>
        {crew.map((member) => (
          <li
            key={member.id}
            title={`${member.name}: ${lineOf(member)}`}
            data-working={member.working || undefined}
          >
            <Dot tone={member.working ? "live" : "idle"} />
            <strong>{member.name}</strong>
            <span>{lineOf(member)}</span>
          </li>
        ))}
      </ul>
      <p>
        {Object.entries(facts).map(
          ([fact, text]) =>
            text && (
              <span key={fact} data-fact={fact}>
                {text}
              </span>
            ),
        )}
      </p>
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
