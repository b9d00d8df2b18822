import type { Agent, Category, Judge, Priority } from "../api/generated";
import { figure } from "./locale";

export const categories: Record<Category, string> = {
  "bug-report": "Bug report",
  "feature-request": "Feature request",
  question: "Question",
  "already-answered": "Already answered",
  noise: "Noise",
};

export const priorities: Record<Priority, string> = {
  p0: "P0 · Critical",
  p1: "P1 · Blocking",
  p2: "P2 · Normal",
  p3: "P3 · Optional",
};

export const agents: Record<Agent, string> = {
  lead: "Radar Lead",
  investigator: "Investigator",
  watcher: "Thread Watcher",
};

export const judges: Record<Judge, string> = {
  builtin: "built-in triage",
  lead: "the Radar Lead",
  owner: "you",
};

/** Such as "1 reply" or "1,200 replies". */
export function count(n: number, one: string, many = `${one}s`): string {
  return `${figure(n)} ${n === 1 ? one : many}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
