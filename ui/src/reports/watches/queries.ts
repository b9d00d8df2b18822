import { queryOptions } from "@tanstack/react-query";
import { call } from "../../api/client";

export const watchesQuery = queryOptions({ queryKey: ["watches"], queryFn: () => call("watches") });

export const reportsQuery = (name: string) =>
  queryOptions({ queryKey: ["reports", name], queryFn: () => call("reports", { source: { name } }) });

/** A report can be megabytes and is never rewritten. The list of reports tells when it is dropped. */
export const reportQuery = (id: number) =>
  queryOptions({ queryKey: ["report", id], queryFn: () => call("report", { id }), meta: { onDemand: true } });
