// What the owner does to items. Each act shows at once, reaches the core in order, and can be undone.

import { followChange } from "../api/changes";
import { call } from "../api/client";
import type { Acted, Action, Category, ItemKey, Priority, RadarError } from "../api/generated";
import { refetchAll } from "../api/queries";
import { createStore } from "../parts/store";
import { moment } from "../parts/time";
import { toast, toastProblem } from "../parts/toast";
import { categories, count } from "../parts/words";
import { NEXT_REPLY } from "./snooze";

type Failure = { keys: ItemKey[]; problem: RadarError; retry: () => void };

/** For each act that the core has yet to confirm, the items that it takes out of their group. */
export const leaving = createStore<ItemKey[][]>([]);
export const failures = createStore<Failure[]>([]);
export const undoable = createStore<{ acted: Promise<Acted>; gone: ItemKey[] }[]>([]);
/** The items that the latest Undo brought back. */
export const restored = createStore<ItemKey[]>([]);
/** Items that the owner moved. They are no news, so they never wait behind "N new". */
export const touched = new Set<ItemKey>();

let queue: Promise<unknown> = Promise.resolve();

function inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
  const result = queue.then(task);
  queue = result.catch(() => {});
  return result;
}

export function act(keys: ItemKey[], chosen: Action) {
  const hasNoEnd = chosen.kind === "snooze" && chosen.until === NEXT_REPLY.toISOString();
  const action: Action = hasNoEnd ? { kind: "snooze", until: null } : chosen;
  const send = () => call("act", { keys, action });
  return perform(keys, describe(action), send, true);
}

export function relabel(
  keys: ItemKey[],
  { category, priority }: { category?: Category; priority?: Priority },
) {
  const send = () => call("label", { keys, category: category ?? null, priority: priority ?? null });
  return perform(keys, `Set to ${category ? categories[category] : priority?.toUpperCase()}`, send, false);
}

function describe(action: Action): string {
  if (action.kind === "snooze")
    return `Snoozed until ${action.until ? moment(action.until, Date.now()) : "the next reply"}`;
  return { done: "Done", ignore: "Ignored", resolve: "Resolved", reopen: "Reopened" }[action.kind];
}

async function perform(keys: ItemKey[], what: string, send: () => Promise<Acted>, leaves: boolean) {
  const gone = leaves ? [...keys] : [];
  const acted = inTurn(send);
  for (const key of keys) touched.add(key);
  clearFailures(keys);
  leaving.set([...leaving.get(), gone]);
  undoable.set([...undoable.get(), { acted, gone }]);
  toast.set({ text: keys.length > 1 ? `${what} · ${count(keys.length, "item")}` : what, undo });

  // Rows that leave are out of sight already, so there is no hurry to read the Board again.
  await acted.then(leaves ? followChange : refetchAll, (problem: RadarError) => {
    undoable.set(undoable.get().filter((other) => other.acted !== acted));
    failures.set([...failures.get(), { keys, problem, retry: () => perform(keys, what, send, leaves) }]);
    toast.set({ text: `Nothing was changed. ${problem.message}`, failed: true });
  });
  stopHiding(gone);
}

const stopHiding = (gone: ItemKey[]) => leaving.set(leaving.get().filter((other) => other !== gone));

export async function undo() {
  const last = undoable.get().at(-1);
  if (!last) return;
  undoable.set(undoable.get().slice(0, -1));
  await inTurn(async () => call("undo", { undo: (await last.acted).undo })).then(async ({ keys }) => {
    toast.set({ text: "Undone" });
    await refetchAll();
    stopHiding(last.gone);
    restored.set(keys);
  }, toastProblem);
}

export function clearFailures(keys: ItemKey[]) {
  const others = failures.get().filter((failure) => !failure.keys.some((key) => keys.includes(key)));
  // Every row watches this store.
  if (others.length < failures.get().length) failures.set(others);
}

export function useFailure(key: ItemKey): Failure | undefined {
  return failures.useValue().find((failure) => failure.keys.includes(key));
}

export function forgetActs() {
  for (const store of [leaving, failures, undoable, restored]) store.reset();
  touched.clear();
}
