import type { ReportEntry, ReportKind, WatchEntry } from "../../api/generated";
import { moment } from "../../parts/time";
import { count } from "../../parts/words";
import { inWords } from "../../settings/schedule";

export const kinds: Record<ReportKind, string> = { run: "Run", rerun: "Rerun", rollup: "Rollup" };

export const outcomeOf = ({ problem, hits }: ReportEntry) => (problem ? "Failed" : count(hits, "hit"));

/** The schedule in words, then the next run if there is one. */
export function scheduleOf({ schedule, paused, next_run_at }: WatchEntry, now: number): string[] {
  const next = next_run_at && !paused ? [`Next: ${moment(next_run_at, now)}`] : [];
  return [inWords(schedule ?? ""), ...next];
}
