// The owner's splits and merges.

import { call } from "../api/client";
import type { Detail, ItemKey } from "../api/generated";
import { refetchAll } from "../api/queries";
import { toast, toastProblem } from "../parts/toast";
import { count } from "../parts/words";
import { touched } from "./acts";

export const split = (keys: ItemKey[]) => regroup("split", keys, "set apart");
export const merge = (keys: ItemKey[]) => regroup("merge", keys, "merged into one cluster");

export const isClustered = ({ repeats, notes = [] }: Detail) => repeats.length + notes.length > 0;

/** Says whether it was done. */
async function regroup(how: "split" | "merge", keys: ItemKey[], outcome: string): Promise<boolean> {
  for (const key of keys) touched.add(key);
  const done = await call(how, { keys }).catch(toastProblem);
  if (!done) return false;
  toast.set({ text: `${count(done.keys.length, "item")} ${outcome}` });
  await refetchAll();
  return true;
}
