// What the owner asks the crew to do with items. The core queues a run, and the rows tell how it goes.

import { call } from "../api/client";
import type { ItemKey, RadarError, Run, Work } from "../api/generated";
import { cache, detailQuery, refetchAll } from "../api/queries";
import { createStore } from "../parts/store";
import { toast, toastProblem } from "../parts/toast";
import { isUnderWay } from "../shell/crew";
import { releaseDraft } from "./drafts";

const MOST_INVESTIGATED = 50;

/** The items, or the Board's batches, whose ask the window does not show yet. */
export const starting = createStore<string[]>([]);
/** The items for which the owner is asked to name repositories, and those that the field begins with. */
export const naming = createStore<{ keys: ItemKey[]; repositories: string[] } | undefined>(undefined);
/** What the owner last named, for the next item that has no repository. */
export const lastNamed = createStore("");

export function useWorking(key: ItemKey | undefined, work: Work | null | undefined): boolean {
  return starting.useValue().includes(key ?? "") || isUnderWay(work);
}

/** Two presses can come before the first is drawn. The second does nothing. */
export async function once<Begun>(ids: string[], ask: () => Promise<Begun[]>): Promise<Begun[]> {
  if (ids.some((id) => starting.get().includes(id))) return [];
  starting.set([...starting.get(), ...ids]);
  try {
    return await ask().finally(refetchAll);
  } finally {
    starting.set(starting.get().filter((id) => !ids.includes(id)));
  }
}

/** For asks whose rows may be out of sight. */
function announce(runs: Run[]) {
  if (runs.length > 0) toast.set({ text: `Asked the crew: ${runs.map(({ title }) => title).join(" · ")}` });
}

/** Of a cluster too large for one investigation, its row's own item and the next ones. */
export const investigable = (key: ItemKey, members: ItemKey[]) =>
  [...new Set([key, ...members])].slice(0, MOST_INVESTIGATED);

export async function investigateIn(keys: ItemKey[], repositories: string) {
  const runs = await once(keys, () => call("investigate", { keys, repositories }));
  if (keys.length > 1) announce(runs);
}

/** Searches the repositories that are set, and asks for some where none is. */
export function investigate(keys: ItemKey[]) {
  const ask = () => naming.set({ keys, repositories: [] });
  const hasNone = (key: ItemKey) => cache.getQueryData(detailQuery(key).queryKey)?.repositories.length === 0;
  if (keys.every(hasNone)) return ask();
  investigateIn(keys, "").catch((problem: RadarError) =>
    problem.code === "not_set_up" ? ask() : toastProblem(problem),
  );
}

export function askLead(keys: ItemKey[]) {
  once(keys, () => call("ask_lead", { keys })).then(
    (runs) => keys.length > 1 && announce(runs),
    toastProblem,
  );
}

export function reanalyze(key: ItemKey) {
  return once([key], async () => {
    // What was typed must neither be saved over the new draft nor hide it.
    await releaseDraft(key);
    return call("reanalyze", { keys: [key] });
  });
}

/** The core picks the items: the five oldest that wait, or twenty stale drafts. */
export function askForBatch(name: "ask_lead" | "reanalyze") {
  once([name], () => call(name, { keys: [] })).then(announce, toastProblem);
}
