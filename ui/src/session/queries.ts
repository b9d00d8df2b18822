import { queryOptions, useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import type { Overview, Transcript, TranscriptEntry } from "../api/generated";
import { cache } from "../api/queries";
import { canDispatch } from "../fix/dispatch";

const STREAM_PACE_MS = 200;

export const sessionsQuery = queryOptions({ queryKey: ["sessions"], queryFn: () => call("sessions") });

/** Past chats can be read also after the agent is taken away. */
export function useHasSessions(overview: Overview): boolean {
  const hasAgent = canDispatch(overview);
  const { data } = useQuery({ ...sessionsQuery, enabled: !hasAgent, select: (all) => all.length > 0 });
  return hasAgent || (data ?? false);
}

/** Holds the whole transcript, and asks the core only for what has changed since. */
export const transcriptQuery = (id: number) =>
  queryOptions({
    queryKey: ["transcript", id],
    queryFn: async ({ queryKey }): Promise<Transcript> => {
      const known = cache.getQueryData<Transcript>(queryKey);
      const news = await call("transcript", { id, since: known?.revision ?? 0 });
      return known ? { ...news, entries: merged(known.entries, news.entries) } : news;
    },
    // `merged` keeps what is unchanged, without comparing thousands of entries.
    structuralSharing: false,
    refetchOnMount: "always",
    // The core announces no change for each word, which would have the whole window read again.
    refetchInterval: ({ state }) => (state.data?.session.state === "working" ? STREAM_PACE_MS : false),
  });

function merged(known: TranscriptEntry[], changed: TranscriptEntry[]): TranscriptEntry[] {
  if (changed.length === 0) return known;
  const entries = [...known];
  for (const entry of changed) {
    const before = entries.findLastIndex(({ id }) => id <= entry.id);
    if (entries[before]?.id === entry.id) entries[before] = entry;
    else entries.splice(before + 1, 0, entry);
  }
  return entries;
}
