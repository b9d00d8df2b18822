import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Check, CircleAlert, CircleDashed, CircleDot, CircleStop, Unplug } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import type { Coverage, Overview, Run } from "../api/generated";
import { useChange } from "../api/queries";
import { Button } from "../parts/Button";
import { dollars, duration, tokens } from "../parts/figures";
import { Hint, Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { inFull, moment, useNow } from "../parts/time";
import { agents } from "../parts/words";
import { isUnderWay } from "../shell/crew";
import { ItemLinks } from "./ItemLinks";
import styles from "./Team.module.css";

const AT_FIRST = 5;
const MORE = 20;
const states = {
  queued: { word: "Queued", icon: CircleDashed },
  running: { word: "Running", icon: CircleDot },
  done: { word: "Done", icon: Check },
  failed: { word: "Failed", icon: CircleAlert },
  stopped: { word: "Stopped", icon: CircleStop },
  interrupted: { word: "Interrupted", icon: Unplug },
};

export function Runs({ overview }: { overview: Overview }) {
  const { active } = overview.agents;
  const [shown, setShown] = useState(AT_FIRST);
  // The active ones come too, and one more tells that there are older ones.
  const limit = active.length + shown + 1;
  const { data, error, refetch } = useQuery({
    queryKey: ["runs", limit],
    queryFn: () => call("runs", { before: null, limit }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const ended = data?.filter((run) => !isUnderWay(run) && !active.some(({ id }) => id === run.id)) ?? [];
  return (
    <section aria-label="Runs">
      <h2 className={styles.heading}>Runs</h2>
      <RunList runs={[...active, ...ended.slice(0, shown)]} coverage={overview.coverage} />
      <Problem problem={error} retry={refetch} />
      {data?.length === 0 && active.length === 0 && <p className={page.muted}>No agent has run yet.</p>}
      {ended.length > shown && (
        <Button small className={styles.more} onClick={() => setShown(shown + MORE)}>
          Show older runs
        </Button>
      )}
    </section>
  );
}

export function RunList({ runs, coverage }: { runs: Run[]; coverage: Coverage[] }) {
  return (
    <ul className={styles.runs}>
      {runs.map((run) => (
        <RunLine key={run.id} run={run} coverage={coverage} />
      ))}
    </ul>
  );
}

function RunLine({ run, coverage }: { run: Run; coverage: Coverage[] }) {
  const now = useNow();
  const stop = useChange(() => call("stop_run", { id: run.id }));
  const { word, icon: Icon } = states[run.state];
  const outcome = isUnderWay(run) ? run.doing : run.result;
  const at = run.started_at ?? run.queued_at;
  return (
    <li data-state={run.state} aria-label={run.title}>
      <Icon aria-hidden />
      <div>
        <p>
          <bdi>{run.title}</bdi>
          <span className={page.muted}> · {outcome ? `${word}: ${outcome}` : word}</span>
        </p>
        {run.problem && (
          <p className={styles.cause}>
            {run.problem.message}{" "}
            <span>
              <Hint text={run.problem.hint} />
            </span>
          </p>
        )}
        {run.warning && <p className={styles.warning}>{run.warning}</p>}
        <p className={page.meta}>{facts(run).join(" · ")}</p>
        <ItemLinks keys={run.keys} coverage={coverage} />
        {isUnderWay(run) && <Problem problem={stop.error} />}
      </div>
      {isUnderWay(run) && (
        <Button small busy={stop.isPending} onClick={() => stop.mutate()}>
          Stop
        </Button>
      )}
      <time dateTime={at} title={inFull(at)}>
        {moment(at, now)}
      </time>
    </li>
  );
}

function facts({ member, by_owner, model, usage, started_at, ended_at }: Run) {
  return [
    by_owner ? `${agents[member]}, asked by you` : agents[member],
    model,
    usage.input_tokens + usage.output_tokens > 0 && tokens(usage),
    usage.cost_usd > 0 && dollars(usage.cost_usd),
    started_at && ended_at && duration(started_at, ended_at),
  ].filter(Boolean);
}
