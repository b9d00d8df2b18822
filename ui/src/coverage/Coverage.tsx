import type { ConnectionStatus, Overview, State } from "../api/generated";
import { Hint, Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { lag, moment, useNow } from "../parts/time";
import { LiveState } from "../shell/LiveState";
import { lacks, ownConnections, titleOf, workspacesOf } from "../shell/workspaces";
import styles from "./Coverage.module.css";
import { CoverageTable } from "./CoverageTable";

/** In these states no channel’s row tells why it is falling behind. */
const OF_THE_SOURCE: State[] = ["signed_out", "offline", "server_missing", "stale"];

/** How far Slack is read, by workspace and by channel. */
export function Coverage({ overview }: { overview: Overview }) {
  const { coverage } = overview;
  if (coverage.length === 0) return <p className={page.muted}>No channel is watched or imported yet.</p>;
  const connections = ownConnections(overview);
  const names = workspacesOf(overview);
  if (names.length <= 1) {
    return (
      <>
        {connections[0] && <Standing connection={connections[0]} />}
        <CoverageTable coverage={coverage} />
      </>
    );
  }
  return [...names, null].map((name) => {
    const channels = coverage.filter(({ workspace }) => workspace === name);
    const connection = connections.find((connection) => titleOf(connection) === name);
    const title = name ?? "From archives";
    return (
      channels.length > 0 && (
        <section key={title} className={styles.workspace} aria-label={title}>
          <h3 dir="auto">{title}</h3>
          {connection && <Standing connection={connection} />}
          <CoverageTable coverage={channels} />
        </section>
      )
    );
  });
}

function Standing({ connection }: { connection: ConnectionStatus }) {
  const now = useNow();
  const { state, problem, behind_since, mentions_checked_at, mentions_problem } = connection;
  const noSearch = lacks(connection, "search");
  return (
    <div className={styles.standing}>
      {OF_THE_SOURCE.includes(state) && <Problem problem={problem} />}
      <LiveState live={connection.live} />
      {behind_since && (
        <p>
          <strong>{lag(behind_since, now)} behind.</strong> All channels are complete up to{" "}
          {moment(behind_since, now)}.
        </p>
      )}
      <p className={page.muted}>
        {mentions_checked_at ? (
          `Mentions in other channels are found up to ${moment(mentions_checked_at, now)}.`
        ) : (
          <Hint text={noSearch ?? "Other channels have not been searched for mentions."} />
        )}
      </p>
      <Problem problem={mentions_problem} />
    </div>
  );
}
