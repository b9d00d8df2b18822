import { Plus } from "lucide-react";
import type { WatchEntry } from "../../api/generated";
import { Button } from "../../parts/Button";
import { Tag } from "../../parts/notes";
import { moment, useNow } from "../../parts/time";
import { choose, edits, NEW, runs } from "../state";
import styles from "./Watches.module.css";
import { outcomeOf, scheduleOf } from "./words";

export function WatchList({ watches, chosen }: { watches: WatchEntry[]; chosen: string }) {
  const now = useNow();
  const edited = edits.useValue();
  const begun = runs.useValue();
  function stateOf({ name, problem, last_run }: WatchEntry) {
    const run = begun.get(name);
    if (run && "doing" in run) return <span>{run.doing}…</span>;
    if (problem) return <span data-failed>Cannot run</span>;
    if (!last_run) return <span>Not run yet</span>;
    return (
      <span data-failed={last_run.problem ? "" : undefined} title={last_run.problem?.message}>
        {outcomeOf(last_run)} · {moment(last_run.at, now)}
      </span>
    );
  }
  return (
    <div className={styles.list}>
      <ul aria-label="Watches">
        {watches.map((watch) => (
          <li key={watch.name}>
            <button
              type="button"
              aria-current={watch.name === chosen || undefined}
              data-watch={watch.name}
              onClick={() => choose(watch.name)}
            >
              <span className={styles.name}>
                <strong dir="auto">{watch.name}</strong>
                {watch.paused && <Tag>Paused</Tag>}
                {edited.has(watch.name) && <Tag>Unsaved</Tag>}
              </span>
              <span>{watch.line}</span>
              {scheduleOf(watch, now).map((line) => (
                <span key={line}>{line}</span>
              ))}
              {stateOf(watch)}
            </button>
          </li>
        ))}
      </ul>
      <Button icon={Plus} aria-pressed={chosen === NEW} onClick={() => choose(NEW)}>
        {edited.has(NEW) ? "New watch (unsaved)" : "New watch"}
      </Button>
    </div>
  );
}
