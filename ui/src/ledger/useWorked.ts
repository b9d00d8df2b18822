import { useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import type { ItemKey, Job, Overview } from "../api/generated";
import { hasCrew } from "../shell/crew";

const LATEST_RUNS = 50;
const SHOWN_ON_ROWS: Job[] = ["investigate", "ask", "reanalyze"];

/** The items of the latest runs. The Ledger's pages carry no work, so only these rows ask for theirs. */
export function useWorked(overview: Overview): Set<ItemKey> {
  const { data = [] } = useQuery({
    queryKey: ["runs", LATEST_RUNS],
    queryFn: () => call("runs", { before: null, limit: LATEST_RUNS }),
    enabled: hasCrew(overview),
    gcTime: 0,
  });
  const runs = [...overview.agents.active, ...data];
  return new Set(runs.flatMap(({ job, keys }) => (SHOWN_ON_ROWS.includes(job) ? keys : [])));
}
