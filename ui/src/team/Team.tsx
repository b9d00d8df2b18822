import type { Overview } from "../api/generated";
import { Coverage } from "../coverage/Coverage";
import { Standing } from "../grants/standing/Standing";
import { Dot } from "../parts/notes";
import { Page } from "../parts/Page";
import page from "../parts/page.module.css";
import { moment, useNow } from "../parts/time";
import { hasCrew } from "../shell/crew";
import { showCrewSettings } from "../shell/place";
import { Memories } from "./Memories";
import { Runs } from "./Runs";
import { Spending } from "./Spending";
import styles from "./Team.module.css";

export function Team({ overview }: { overview: Overview }) {
  const now = useNow();
  return (
    <Page title="Team">
      <ul className={styles.crew}>
        {overview.crew.map(({ id, name, role, working, doing, last_run, last_run_at }) => (
          <li key={id} aria-label={name}>
            <div>
              <h2>{name}</h2>
              <p className={page.muted}>{role}</p>
            </div>
            <dl>
              <dt>Now</dt>
              <dd>
                <Dot tone={working ? "live" : "idle"} /> {doing}
              </dd>
              <dt>Last run</dt>
              <dd>
                {[last_run_at && moment(last_run_at, now), last_run].filter(Boolean).join(" · ") ||
                  "None yet"}
              </dd>
            </dl>
          </li>
        ))}
      </ul>
      {!hasCrew(overview) && !overview.sample && (
        <p className={styles.invitation}>
          Agents that draft replies and search GitHub are optional.{" "}
          <button type="button" onClick={showCrewSettings}>
            Set up a crew in Settings
          </button>
        </p>
      )}
      {hasCrew(overview) && (
        <>
          <Runs overview={overview} />
          <Standing overview={overview} />
          <Memories coverage={overview.coverage} />
          <Spending status={overview.agents} />
        </>
      )}
      <h2 className={styles.heading}>Coverage</h2>
      <Coverage overview={overview} />
    </Page>
  );
}
