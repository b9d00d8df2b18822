import { useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import type { Overview, RunState } from "../api/generated";
import { overviewQuery, refetchAll } from "../api/queries";
import { toastProblem } from "../parts/toast";

/** A runtime is set up, and the ledger on show is the one that it works on. */
export const hasCrew = ({ agents, sample }: Overview) => !sample && agents.state !== "not_set_up";

/** The Crew switch is on. A problem, such as a lost login, leaves it on. */
export const isCrewOn = (overview: Overview) => hasCrew(overview) && overview.agents.state !== "off";

export function useCrewOn(): boolean {
  return useQuery({ ...overviewQuery, select: isCrewOn }).data ?? false;
}

export const isUnderWay = (run: { state: RunState } | null | undefined) =>
  run?.state === "queued" || run?.state === "running";

export function switchCrew(on: boolean) {
  return call("change_settings", { values: { crew_enabled: String(on) } }).then(refetchAll, toastProblem);
}

export const retryCrew = () => call("retry_crew").then(refetchAll, toastProblem);

export const stopRun = (id: number) => call("stop_run", { id }).then(refetchAll, toastProblem);
