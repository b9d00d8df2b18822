import type { Filter } from "../api/generated";
import { createStore } from "../parts/store";

export const everything: Filter = {
  search: "",
  status: [],
  category: [],
  priority: [],
  channel: [],
  needs_me: false,
};
/** It outlives the tab, so a search is still there after a look at the Board. */
export const ledgerFilter = createStore(everything);

export const isNarrowed = (filter: Filter) => JSON.stringify(filter) !== JSON.stringify(everything);

export const narrow = (change: Partial<Filter>) => ledgerFilter.set({ ...ledgerFilter.get(), ...change });
