import { Hourglass } from "lucide-react";
import type { ConnectionStatus, Overview, State } from "../api/generated";
import { Button } from "../parts/Button";
import { lag, useNow } from "../parts/time";
import { ProblemBanner, wordsOf } from "./ProblemBanner";
import { setUp, showCoverage } from "./place";
import { asking, pollWorkspace } from "./polling";
import styles from "./shell.module.css";
import { ownConnections, titleOf } from "./workspaces";

const ofWorkspace: Partial<Record<State, string>> = {
  signed_out: "Sign in to Slack again",
  offline: "Slack cannot be reached",
  rate_limited: "Slack limits how fast it is read",
  server_missing: "The MCP server is not installed",
  stale: "slacrawl is not syncing",
  failing: "Slack is not being read in full",
};

export function WorkspaceBanners({ overview }: { overview: Overview }) {
  const all = ownConnections(overview);
  // With no network every workspace fails alike, and one banner says so.
  const asOne = all.every(({ state }) => state === "offline");
  return (
    <div className={styles.banners}>
      {(asOne ? all.slice(0, 1) : all).map((connection) => (
        <WorkspaceBanner
          key={`${connection.name} ${connection.state}`}
          connection={connection}
          named={all.length > 1 && !asOne}
        />
      ))}
    </div>
  );
}

function WorkspaceBanner({ connection, named }: { connection: ConnectionStatus; named: boolean }) {
  const { name, state, problem, source, behind_since } = connection;
  const now = useNow();
  const polled = named ? name : undefined;
  const polling = asking.useValue().includes(polled);
  if (!ofWorkspace[state]) return null;
  const title = named ? `${titleOf(connection)}: ${ofWorkspace[state]}` : ofWorkspace[state];
  const coverage = (
    <Button small onClick={showCoverage}>
      See coverage
    </Button>
  );

  // Some apps are always limited, and there is nothing to mend, so this one is not red.
  if (state === "rate_limited") {
    return (
      <section className={styles.banner} aria-label={title}>
        <Hourglass aria-hidden />
        <p>
          <strong>{title}.</strong> {behind_since && `The Board is ${lag(behind_since, now)} behind. `}
          It catches up by itself.
        </p>
        {coverage}
      </section>
    );
  }
  const signedOut = state === "signed_out";
  return (
    <ProblemBanner title={title} {...wordsOf(state, problem)}>
      {(signedOut || state === "server_missing") && (
        <Button small onClick={() => setUp("connect", name)}>
          {source === "token" ? "Paste a new token" : "Change the connection"}
        </Button>
      )}
      {problem?.code === "unknown_channel" ? (
        <Button small onClick={() => setUp("channels", name)}>
          Choose channels
        </Button>
      ) : (
        state === "failing" && coverage
      )}
      <Button small busy={polling} onClick={() => pollWorkspace(polled)}>
        {signedOut ? "I signed in, check again" : "Check again"}
      </Button>
    </ProblemBanner>
  );
}
