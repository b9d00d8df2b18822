import { notifyManager, QueryClient, queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { call } from "./client";
import type { ItemKey, RadarError } from "./generated";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: RadarError;
  }
}

// The core is local: being offline must not hold a call back, and a second try would fail alike.
export const cache = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: false, staleTime: Number.POSITIVE_INFINITY },
    mutations: { networkMode: "always" },
  },
});

/** Reads again all that is on show. Queries marked `onDemand` ask Slack or the system, and are spared. */
export async function refetchAll() {
  await cache.invalidateQueries({ predicate: (query) => !query.meta?.onDemand });
  // Components are told a tick after the cache, and callers count on the new rows being drawn.
  await new Promise<void>((told) => notifyManager.schedule(told));
}

export const overviewQuery = queryOptions({ queryKey: ["overview"], queryFn: () => call("overview") });
export const boardQuery = queryOptions({
  queryKey: ["board"],
  queryFn: () => call("board"),
  // Comparing thousands of rows costs more than drawing the few that are in view.
  structuralSharing: false,
});
export const settingsQuery = (workspace?: string) =>
  queryOptions({ queryKey: ["settings", workspace], queryFn: () => call("settings", { workspace }) });
export const aboutQuery = queryOptions({ queryKey: ["about"], queryFn: () => call("about") });
export const triageQuery = queryOptions({
  queryKey: ["triage_status"],
  queryFn: () => call("triage_status"),
});
export const detailQuery = (key: ItemKey) =>
  queryOptions({ queryKey: ["show", key], queryFn: () => call("show", { key }) });

export function useDetail(key: ItemKey | undefined) {
  return useQuery({ ...detailQuery(key ?? ""), enabled: key !== undefined });
}

/** A call that changes something. It stays pending until the window shows the outcome. */
export function useChange<Result, Input = void>(change: (input: Input) => Promise<Result>) {
  return useMutation({ mutationFn: (input: Input) => change(input).finally(refetchAll) });
}

export function useChangeSettings(workspace?: string) {
  return useChange((values: Record<string, string>) => call("change_settings", { workspace, values }));
}
