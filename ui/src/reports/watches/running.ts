// A run can take minutes with a model, so it goes on while the owner is elsewhere in the window.

import { asProblem, call } from "../../api/client";
import type { RunWatchRequest } from "../../api/generated";
import { cache, refetchAll } from "../../api/queries";
import { toast } from "../../parts/toast";
import { place } from "../../shell/place";
import { choose, edits, runs, shown } from "../state";
import { reportQuery } from "./queries";

export type Period = Pick<RunWatchRequest, "dates" | "days">;

export async function start(job: "run_watch" | "roll_up", name: string, period: Period = {}) {
  const run = { doing: job === "roll_up" ? "Rolling up" : "Running", since: Date.now() };
  runs.put(name, run);
  const outcome = await call(job, { source: { name }, ...period }).then(
    (report) => ({ report, problem: report.problem }),
    (thrown) => ({ report: undefined, problem: asProblem(thrown) }),
  );
  await refetchAll();
  // The window has turned to another ledger.
  if (runs.get().get(name) !== run) return;

  const { report, problem } = outcome;
  runs.put(name, !report && problem ? { problem } : undefined);
  // Only this answer has the run's warnings.
  if (report) cache.setQueryData(reportQuery(report.id).queryKey, report);
  const isChosen = shown.get().watch === name && !edits.get().has(name);
  if (report && isChosen) choose(name, report.id);
  if (isChosen && place.get().tab === "reports" && shown.get().view === "watches") return;
  toast.set(
    problem
      ? { text: `${name} failed. ${problem.message}`, failed: true }
      : { text: `The report of ${name} is ready` },
  );
}
