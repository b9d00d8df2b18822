// What the Reports tab remembers while the owner is elsewhere in the window.

import type { Dates, RadarError, SavedWatch } from "../api/generated";
import { createStore } from "../parts/store";

export type Shown = {
  view: "watches" | "insights" | "handover";
  /** A name, or `NEW`. A notification gives only the report, which then names its watch. */
  watch?: string;
  /** With none, the watch’s unsaved edit is shown, or else its latest report. */
  report?: number;
};
export const shown = createStore<Shown>({ view: "watches" });

/** Stands for the watch that is not saved yet. No watch has this name. */
export const NEW = "";

export const choose = (watch: string | undefined, report?: number) =>
  shown.set({ ...shown.get(), watch, report });

export type Edit = { text: string; original: string; asJson?: boolean };
export const edits = storeByWatch<Edit>();

/** A run or a rollup that was begun here: under way since a moment, or failed. */
export const runs = storeByWatch<{ doing: string; since: number } | { problem: RadarError }>();

/** What the core remarked on the last save. */
export const lastSaved = createStore<SavedWatch | undefined>(undefined);

export type Scope = { channel: string; period: "7" | "30" | "90" | "all" | "custom"; dates: Dates };
export const insightsScope = createStore<Scope>({ channel: "", period: "30", dates: {} });

export function forgetReports() {
  for (const store of [shown, edits, runs, lastSaved, insightsScope]) store.reset();
}

function storeByWatch<Value>() {
  const store = createStore<ReadonlyMap<string, Value>>(new Map());
  function put(watch: string, value: Value | undefined) {
    const next = new Map(store.get());
    if (value === undefined) next.delete(watch);
    else next.set(watch, value);
    store.set(next);
  }
  return { ...store, put };
}
