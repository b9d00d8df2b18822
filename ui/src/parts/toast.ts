import type { RadarError } from "../api/generated";
import { createStore } from "./store";

/** A failure stays until it is dismissed, unless a banner tells it too and will know when it is mended. */
type Toast = { text: string; failed?: boolean; inBanner?: boolean; undo?: () => void };

/** One at a time: the newest replaces the one before. */
export const toast = createStore<Toast | undefined>(undefined);

export function toastProblem(problem: RadarError) {
  toast.set({ text: `${problem.message} ${problem.hint}`, failed: true });
}
