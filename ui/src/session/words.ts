import type { Effort, Mode, SessionState, Stage } from "../api/generated";

export const modes: Record<Mode, string> = {
  plan: "Plan",
  ask: "Ask each time",
  edit: "Edit freely",
  full: "Full access",
};

export const efforts: Record<Effort, string> = {
  low: "Low effort",
  medium: "Medium effort",
  high: "High effort",
  max: "Most effort",
};

export const stages: Record<Stage, string> = {
  verdict: "Is the report real?",
  ticket: "File a ticket",
  change: "Make the change",
  pull_request: "Open the PR",
  review: "Review the PR",
  sweep: "Follow-ups in the thread",
  reply: "Draft the reply",
  checks: "Mend the checks",
  over: "Wrap up",
};

export const FULL_ACCESS_RISK =
  "With full access the agent runs any command as you, unasked, and whoever posts in the Slack thread can steer it.";

export const isActive = ({ state }: { state: SessionState }) =>
  state === "queued" || state === "working" || state === "waiting";

/** It ended before its work did, and can be resumed. */
export const isHalted = ({ state }: { state: SessionState }) =>
  state === "failed" || state === "stopped" || state === "interrupted";
